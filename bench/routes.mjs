// `npm run bench -- routes [PAGES]`: the routes of two single-page apps, against crawlers that use a browser.
import { contest, LATENCIES, sizeArgument } from './contest.mjs';
import { browserPeers, installPeers, nephila } from './crawlers.mjs';
import { serveCookbook } from './site/cookbook.mjs';

const size = sizeArgument(0, 301, 'routes [PAGES]');
installPeers();
const site = await serveCookbook(size);
await contest(`${site.size} pages of two apps`, site, [nephila(), ...browserPeers()], LATENCIES);
