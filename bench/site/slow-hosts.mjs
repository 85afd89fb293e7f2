// Many small sites, each on a loopback address of its own, which all take their time to answer.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { sentencesOf } from './library.mjs';

const CHILDREN = 4;

export async function serveSlowHosts({ hosts, pagesEach, answerMs }) {
  const pageOf = (host, n) => {
    const children = Array.from({ length: CHILDREN }, (_, at) => n * CHILDREN + at + 1).filter((to) => to < pagesEach);
    const text = sentencesOf(host * pagesEach + n).join('. ');
    return `<title>Page ${n} of host ${host}</title><p>${text}</p>${children.map((to) => `<a href="/${to}">${to}</a>`)}`;
  };
  const serve = async (_, host) => {
    const server = createServer((request, response) => {
      const n = Number(request.url.slice(1));
      setTimeout(() => {
        if (!(n < pagesEach)) return response.writeHead(404).end();
        response.writeHead(200, { 'content-type': 'text/html; charset=utf-8' }).end(pageOf(host, n));
      }, answerMs);
    });
    await once(server.listen(0, `127.0.1.${host + 1}`), 'listening');
    return server;
  };
  const servers = await Promise.all(Array.from({ length: hosts }, serve));
  return {
    starts: servers.map((server) => `http://${server.address().address}:${server.address().port}/`),
    close() {
      for (const server of servers) server.close();
    },
  };
}
