// Which addresses are not the public internet (IANA's special-purpose registries).
import { isIP } from 'node:net';
import type { Blocked } from '../model/exchange.ts';

const ipv4Number = (address: string) => address.split('.').reduce((sum, part) => sum * 256 + Number(part), 0);

const PRIVATE_IPV4 = Object.entries({
  '0.0.0.0': 8,
  '10.0.0.0': 8,
  '100.64.0.0': 10,
  '127.0.0.0': 8,
  '169.254.0.0': 16,
  '172.16.0.0': 12,
  '192.0.0.0': 24,
  '192.168.0.0': 16,
  // Multicast, reserved and broadcast.
  '224.0.0.0': 3,
}).map(([first, bits]) => ({ first: ipv4Number(first), size: 2 ** (32 - bits) }));

const isPrivateIpv4 = (value: number) => PRIVATE_IPV4.some(({ first, size }) => value >= first && value < first + size);

function ipv6Groups(address: string): number[] {
  // The URL parser turns a dotted tail into hexadecimal groups.
  const canonical = new URL(`http://[${address.replace(/%.*/, '')}]`).hostname.slice(1, -1);
  const [head = [], tail = []] = canonical.split('::').map((half) => (half ? half.split(':') : []));
  return [...head, ...Array(8 - head.length - tail.length).fill('0'), ...tail].map((hex) => Number.parseInt(hex, 16));
}

function isPrivateIpv6(address: string): boolean {
  const [a = 0, b = 0, c = 0, d = 0, e = 0, f = 0, g = 0, h = 0] = ipv6Groups(address);
  const mapped = (a | b | c | d | e) === 0 && f === 0xffff;
  const nat64 = a === 0x64 && b === 0xff9b && (c | d | e | f) === 0;
  if (mapped || nat64) return isPrivateIpv4(g * 0x10000 + h);
  const sixToFour = a === 0x2002;
  if (sixToFour) return isPrivateIpv4(b * 0x10000 + c);
  // Global unicast is 2000::/3. Loopback, unique local, link-local and multicast all lie outside it.
  return a < 0x2000 || a > 0x3fff;
}

/** False for a host name, which is judged by the addresses that it resolves to. */
export function isPrivateAddress(address: string): boolean {
  const family = isIP(address);
  return family === 4 ? isPrivateIpv4(ipv4Number(address)) : family === 6 && isPrivateIpv6(address);
}

export function privateAddressBlock(url: URL): Blocked {
  const detail = `${url.host} is at a private address; --allow-private lets the crawl reach it.`;
  return { kind: 'blocked', reason: 'private-address', detail };
}
