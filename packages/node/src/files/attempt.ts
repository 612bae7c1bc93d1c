/** The code of a failed system call, such as `ENOENT`. Any other error is a bug, and has none. */
export function systemCode(error: unknown): string | undefined {
  const { code, syscall } = (error ?? {}) as NodeJS.ErrnoException;
  return syscall ? code : undefined;
}

/** Runs file work that may fail without failing the command. Bugs still throw. */
export function attempt<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch (error) {
    if (systemCode(error)) return undefined;
    throw error;
  }
}
