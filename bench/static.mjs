// `npm run bench -- static [PAGES]`: a site with no scripts, against crawlers that run none.
import { contest, LATENCIES, sizeArgument } from './contest.mjs';
import { installPeers, nephila, staticPeers } from './crawlers.mjs';
import { serveManual } from './site/manual.mjs';

const size = sizeArgument(0, 3000, 'static [PAGES]');
installPeers();
await contest(`${size} static pages`, await serveManual(size), [nephila(), ...staticPeers()], LATENCIES);
