import type { Redact } from '../secret/redact.ts';

export type Fields = Record<string, string | number | boolean | undefined>;

/** The message is fixed words; what varies goes in fields. */
export type Log = (severity: 'INFO' | 'WARNING' | 'ERROR', message: string, fields?: Fields) => void;

/** One JSON object a line, as Cloud Logging reads it. */
export function jsonLog(write: (line: string) => void, redact: Redact): Log {
  return (severity, message, fields) => {
    const entry = { severity, time: new Date().toISOString(), message, ...fields };
    write(`${JSON.stringify(entry, (_, value) => (typeof value === 'string' ? redact(value) : value))}\n`);
  };
}

export function withFields(log: Log, fields: Fields): Log {
  return (severity, message, more) => log(severity, message, { ...fields, ...more });
}
