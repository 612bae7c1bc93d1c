/** What documentation puts in the place of a key's random part. */
const FILLER =
  /x{5}|X{5}|0{8}|\*{3}|EXAMPLE|[Ee]xample|REDACTED|redacted|[Pp]laceholder|PLACEHOLDER|YOUR|your[_-]/;
const STAND_IN =
  /xxx|\.\.\.|…|•|^(?:your|my[_-]|some[_-]|insert|enter[_-])|change[_-]?(?:me|it|this)|replace[_-]?me|example|dummy|fake|sample|redacted|placeholder|^test(?:ing)?(?:$|[_-])|[_-]here$|^(.)\1*$/i;
/** A variable, a template, a path, a URL, a call or a subscript. */
const REFERENCE =
  /^(?:[<{[(/\\]|[.~]{1,2}\/|\$[{(]|\$[A-Za-z_:]+$|\$[A-Z_\d]+\b|[%#][{(]|%\w+%|[a-z+]{2,12}:\/\/|arn:|[\w.:?!$&-]{1,80}[([<])|\$\{|\{\{/;
const MEMBER = /^[A-Za-z_$][A-Za-z_$]*\d{0,3}(?:(?:\??\.|->|::)[A-Za-z_$][\w$]{0,40})+$/;
const CONSTANT = /^[A-Z][A-Z\d]*(?:_[A-Z\d]+)+$/;
/** Types, states, and the names that stand for their own value. */
const PLAIN_WORD =
  /^(?:(?:db|my|the|new|old|user|app|api|access|client)?[_-]?(?:pass(?:word|wd|phrase)?|pwd?|secret|token|key)|string|number|boolean|object|unknown|undefined|required|optional|hidden|masked|hashed|encrypted|missing|invalid|expired|enabled|disabled|default|varchar|inherit|postgres|(?:base|u?int|sha|utf|argon|pbkdf|oauth|ed|[her]s)-?\d+[a-z]*)$/i;
const LONGEST_JUDGED = 512;

/** After a vendor's prefix, anything but a filler or words counts. */
export function isVendorKey(rest: string): boolean {
  const value = rest.slice(0, LONGEST_JUDGED);
  return !FILLER.test(value) && !/^(?:[a-z]{1,16}[_-])+[a-z]{0,16}$/.test(value);
}

/** With no prefix to go by, the value itself has to look unlike words and code. */
export function isCredential(rest: string): boolean {
  const value = trimmed(rest);
  return !isPlaceholder(value) && !MEMBER.test(value) && !isWords(value) && /[A-Za-z]/.test(value);
}

export function isUrlPassword(userAndPassword: string): boolean {
  const [user = "", ...parts] = userAndPassword.split(":");
  const password = parts.join(":");
  if (password === "x-oauth-basic") return isCredential(user);
  const isPort = /^\d+[?#,)]/.test(password);
  return !isPort && password !== user && !isPlaceholder(password);
}

/** Prose and code put ordinary words after `token:`, so a word counts only where it must be a literal. */
export function isAssignedSecret(rest: string, lead: string, before: string): boolean {
  const value = trimmed(rest);
  const isQuoted = /["']$/.test(lead);
  if (value.length < 6 || isPlaceholder(value) || /\s/.test(value)) return false;
  if (isCredential(value)) return true;
  if (/^token/i.test(lead) || MEMBER.test(value) || /^[^\x20-\x7e]/.test(value)) return false;
  const isVariable = /^[A-Z_]+=$/.test(lead);
  const isPassword = /^.?(?:pass|pwd)/i.test(lead);
  const isSetting = /^.?p[a-z]+(?:: |=)$/.test(lead) && /^\s*[\w.-]*$/.test(before) && /^[a-z]+$/.test(rest);
  return isQuoted || isVariable || isSetting || (isPassword && /^\d+$/.test(value));
}

function isPlaceholder(value: string): boolean {
  return [FILLER, STAND_IN, REFERENCE, CONSTANT, PLAIN_WORD].some((pattern) => pattern.test(value));
}

/** Words and identifiers have no digit, and change case less often than random letters do. */
function isWords(value: string): boolean {
  if (/^[^\x20-\x7e]/.test(value)) return true;
  if (/^[\d.,_]+[-/]?[a-z]{1,7}(?:[-/][a-z]+)*$/.test(value) && !/^\d+[a-f]+$/.test(value)) return true;
  if (/\d|.[@#$%^&+!]./.test(value)) return false;
  return (value.match(/[a-z][A-Z]/g)?.length ?? 0) < Math.max(3, value.length / 5);
}

/** Without the punctuation of the sentence or the code around it. */
function trimmed(rest: string): string {
  return rest.slice(0, LONGEST_JUDGED).replace(/(?<!\.)[.:!?)\]}>|\\]{1,4}$(?<!\.\.)/, "");
}
