// `npm run bench -- large [PAGES]`: pages so large that what each costs to begin no longer counts.
import { contest, sizeArgument } from './contest.mjs';
import { browserPeers, installPeers, nephila, staticPeers } from './crawlers.mjs';
import { serveCatalogue } from './site/catalogue.mjs';
import { serveManual } from './site/manual.mjs';

const [ROWS, SECTIONS] = [2000, 400];

const size = sizeArgument(0, 60, 'large [PAGES]');
installPeers();
await contest(`${size} script-built pages of ${ROWS} rows`, await serveCatalogue(size, ROWS), [
  nephila(),
  ...browserPeers(),
]);
await contest(`${size} static pages of ${SECTIONS} sections`, await serveManual(size, SECTIONS), [
  nephila(),
  { ...nephila('--defer-index'), name: 'nephila --defer-index' },
  ...staticPeers(),
]);
