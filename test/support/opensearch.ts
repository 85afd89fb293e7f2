// Starts one OpenSearch server for all the tests of the `opensearch` project.
import { startOpenSearch } from '../../scripts/opensearch.mjs';

export default async function setup(project) {
  const server = await startOpenSearch();
  project.provide('opensearch', server.origin);
  return server.remove;
}
