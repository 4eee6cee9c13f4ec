import type { Use } from './module.ts';

/** Gathers the names that one piece mentions, once each, and leaves out those that it declares itself. */
export function noticeUses(method?: { self: string; owner: string }) {
  const found = new Map<string, Use>();
  const inner = new Map<string, number>();

  return {
    notice(written: string, line: number, called: boolean): void {
      const dot = written.indexOf('.');
      const root = dot < 0 ? written : written.slice(0, dot);
      let name = written;
      if (root === method?.self) name = method.owner + written.slice(root.length);
      else if (inner.get(root)) {
        if (!called || dot < 0) return;
        name = written.slice(written.lastIndexOf('.'));
      }
      const known = found.get(name);
      // A call and a mention of the same name may reach different things, so both are kept.
      if (!known) found.set(name, { name, line, called });
      else if (known.called !== called && !found.has(`${name} `))
        found.set(`${name} `, { name, line, called });
    },

    within(names: string[], visit: () => void): void {
      for (const name of names) inner.set(name, (inner.get(name) ?? 0) + 1);
      visit();
      for (const name of names) inner.set(name, (inner.get(name) ?? 1) - 1);
    },

    uses: () => [...found.values()],
  };
}
