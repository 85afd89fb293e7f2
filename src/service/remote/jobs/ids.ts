import { keyedHash } from '../../../core/secrets/user-key.ts';

export const JOB_ID = /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/;

/** A UUID of version 8, the same for the same text. */
export const uuidOf = (text: string): string =>
  keyedHash('uuid', text).replace(/^(.{8})(.{4}).(.{3}).(.{3})(.{12}).*/, '$1-$2-8$3-8$4-$5');
