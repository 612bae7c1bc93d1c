/** A list for a message: its first few, and how many more there are. */
export function nameSome(names: readonly (string | number)[], most = 10): string {
  const more = names.length > most ? ` and ${names.length - most} more` : "";
  return names.slice(0, most).join(", ") + more;
}
