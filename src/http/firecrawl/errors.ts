import type { ContentfulStatusCode } from 'hono/utils/http-status';
import { CallError, type CallFault } from '../../service/remote/errors.ts';

/** The codes are Firecrawl's where it has one. No status is 502, on which its clients send a call again. */
const ANSWERS: Partial<Record<CallFault, [ContentfulStatusCode, string]>> = {
  busy: [429, 'RATE_LIMIT_EXCEEDED'],
  deadline: [408, 'SCRAPE_TIMEOUT'],
  timeout: [408, 'SCRAPE_TIMEOUT'],
  'no-such-job': [404, 'JOB_NOT_FOUND'],
  'job-ended': [409, 'JOB_ENDED'],
  'not-cached': [404, 'SCRAPE_NO_CACHED_DATA'],
  'action-failed': [500, 'SCRAPE_ACTION_ERROR'],
  'private-address': [403, 'PRIVATE_ADDRESS'],
  robots: [403, 'CRAWL_DENIAL'],
  'robots-unreachable': [403, 'CRAWL_DENIAL'],
  action: [403, 'CRAWL_DENIAL'],
  noindex: [403, 'CRAWL_DENIAL'],
  dns: [500, 'SCRAPE_DNS_RESOLUTION_ERROR'],
  tls: [500, 'SCRAPE_SSL_ERROR'],
  type: [500, 'SCRAPE_UNSUPPORTED_FILE_ERROR'],
  'too-large': [500, 'SCRAPE_UNSUPPORTED_FILE_ERROR'],
};

export const answerTo = (fault: string): [ContentfulStatusCode, string] =>
  ANSWERS[fault as CallFault] ?? [500, 'SCRAPE_SITE_ERROR'];

export const answerFor = (error: unknown) => (error instanceof CallError ? answerTo(error.fault) : undefined);
