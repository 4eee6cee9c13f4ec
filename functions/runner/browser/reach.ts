import ipaddr from 'ipaddr.js';

/** Whether a page, a download or a request of ours may be at this address. */
export function mayOpen(address: string, origins: readonly string[]): boolean {
  const url = URL.parse(address);
  return url !== null && /^(https?|blob):$/.test(url.protocol) && origins.includes(url.origin);
}

/** Anything but ordinary unicast is somebody's inside: private, loopback, link-local, or a tunnel to one. */
export function isPublic(ip: string): boolean {
  if (!ipaddr.isValid(ip)) return false;
  const address = ipaddr.process(ip);
  const routed = address.kind() === 'ipv4' || address.match(ipaddr.parseCIDR('2000::/3'));
  return routed && address.range() === 'unicast';
}

/** Chromium's list of what skips the proxy: the configured hosts on their own ports, and not the rest of loopback. */
export function bypassList(origins: readonly string[]): string {
  const hosts = origins.map((origin) => {
    const { hostname, port, protocol } = new URL(origin);
    return `${hostname}:${port || (protocol === 'https:' ? 443 : 80)}`;
  });
  return ['<-loopback>', ...hosts].join(',');
}
