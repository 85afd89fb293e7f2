// Starts one PostgreSQL server for all the tests of the `postgres` project.
import { startPostgres } from '../../scripts/postgres.mjs';

export default async function setup(project) {
  const server = await startPostgres();
  project.provide('postgres', server.address);
  return server.remove;
}
