// `npm run bench -- scripts [PAGES]`: a site that scripts build, against crawlers that use a browser.
import { contest, LATENCIES, sizeArgument } from './contest.mjs';
import { browserPeers, installPeers, nephila } from './crawlers.mjs';
import { serveCatalogue } from './site/catalogue.mjs';

const size = sizeArgument(0, 600, 'scripts [PAGES]');
installPeers();
const crawlers = [nephila(), ...browserPeers()];
await contest(`${size} script-built pages`, await serveCatalogue(size), crawlers, LATENCIES);
