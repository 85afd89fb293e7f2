import { defineGlobal, exposeClass, numbered } from './interface.ts';

const NAMES_BY_CODE =
  'IndexSize - HierarchyRequest WrongDocument InvalidCharacter - NoModificationAllowed NotFound NotSupported ' +
  'InUseAttribute InvalidState Syntax InvalidModification Namespace InvalidAccess - TypeMismatch Security Network ' +
  'Abort URLMismatch QuotaExceeded Timeout InvalidNodeType DataClone';

const CONSTANTS =
  'INDEX_SIZE_ERR DOMSTRING_SIZE_ERR HIERARCHY_REQUEST_ERR WRONG_DOCUMENT_ERR INVALID_CHARACTER_ERR ' +
  'NO_DATA_ALLOWED_ERR NO_MODIFICATION_ALLOWED_ERR NOT_FOUND_ERR NOT_SUPPORTED_ERR INUSE_ATTRIBUTE_ERR ' +
  'INVALID_STATE_ERR SYNTAX_ERR INVALID_MODIFICATION_ERR NAMESPACE_ERR INVALID_ACCESS_ERR VALIDATION_ERR ' +
  'TYPE_MISMATCH_ERR SECURITY_ERR NETWORK_ERR ABORT_ERR URL_MISMATCH_ERR QUOTA_EXCEEDED_ERR TIMEOUT_ERR ' +
  'INVALID_NODE_TYPE_ERR DATA_CLONE_ERR';

export class DOMException extends Error {
  #message: string;
  #name: string;

  constructor(message: unknown = '', name: unknown = 'Error') {
    super();
    this.#message = `${message}`;
    this.#name = `${name}`;
    expose();
  }

  override get message(): string {
    return #message in this ? this.#message : '';
  }

  override get name(): string {
    return #name in this ? this.#name : 'Error';
  }

  get code(): number {
    return NAMES_BY_CODE.split(' ').findIndex((name) => `${name}Error` === this.#name) + 1;
  }
}

let exposed: object | undefined;

function expose(): object {
  exposed ??= exposeClass('DOMException', DOMException, numbered(CONSTANTS, 1));
  return exposed;
}

defineGlobal('DOMException', expose);

export function fail(name: string, message: string): never {
  throw new DOMException(message, name);
}
