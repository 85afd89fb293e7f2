import type { Manager } from '../service/manager/index.ts';
import type { Remote } from '../service/remote/index.ts';
import type { ServerSettings } from './settings.ts';

/** What routes work with. */
export interface Services {
  settings: ServerSettings;
  manager: Manager;
  remote: Remote;
  onError(error: unknown): void;
}
