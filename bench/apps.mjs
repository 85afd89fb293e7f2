// `npm run bench -- apps [PAGES]`: real apps, whose own start outweighs the engine's.
import { contest, sizeArgument } from './contest.mjs';
import { browserPeers, installPeers, nephila } from './crawlers.mjs';
import { APPS, PROOF, serveApp } from './site/real-apps.mjs';

const size = sizeArgument(0, 10, 'apps [PAGES]');
installPeers();
// The apps also link to their own routes and documents.
const PAGES_ONLY = ['--scope', 'host', '--include', '*/page-*/', '--exclude', '*#*'];
const own = nephila('--no-third-party', ...PAGES_ONLY);
// This and the plain peers click nothing, and so miss slides and closed panels.
const loading = { ...nephila('--no-third-party', '--no-explore', ...PAGES_ONLY), name: 'nephila --no-explore' };
for (const app of APPS) {
  const site = await serveApp(app, size);
  const [playwright] = browserPeers(PROOF, app.proofs, app.steps);
  const clicking = app.steps ? [{ ...playwright, name: 'Playwright, told what to click', isWhole: site.isOpened }] : [];
  await contest(`${size} pages of ${app.name}`, site, [
    { ...own, isWhole: site.isOpened },
    ...clicking,
    loading,
    ...browserPeers(PROOF, app.proofs),
  ]);
}
