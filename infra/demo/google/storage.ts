import { Hono } from 'hono';

/** As much of Cloud Storage's JSON API as Google's client needs to save and download. */
export function storageService() {
  const objects = new Map<string, Buffer<ArrayBuffer>>();
  const failure = (code: number, message: string) =>
    Response.json({ error: { code, message } }, { status: code });
  const checksumOf = async (bytes: Buffer) => {
    const { CRC32C } = await import('@google-cloud/storage');
    const checksum = new CRC32C();
    checksum.update(bytes);
    return checksum.toString();
  };

  const routes = new Hono()
    .post('/upload/storage/v1/b/:bucket/o', async (context) => {
      const { name = '', ifGenerationMatch } = context.req.query();
      const [, boundary] = /boundary="?([^";]+)/.exec(context.req.header('content-type') ?? '') ?? [];
      const media =
        Buffer.from(await context.req.arrayBuffer())
          .toString('latin1')
          .split(`--${boundary}`)[2] ?? '';
      const bytes = Buffer.from(media.slice(media.indexOf('\r\n\r\n') + 4, -2), 'latin1');
      if (ifGenerationMatch === '0' && objects.has(name)) return failure(412, 'A precondition did not hold');
      objects.set(name, bytes);
      return context.json({
        name,
        generation: '1',
        size: String(bytes.length),
        crc32c: await checksumOf(bytes),
      });
    })
    .get('/storage/v1/b/:bucket/o/:name', async (context) => {
      const bytes = objects.get(context.req.param('name'));
      if (!bytes) return failure(404, 'No such object');
      return context.body(bytes, 200, {
        'x-goog-hash': `crc32c=${await checksumOf(bytes)}`,
        'x-goog-stored-content-encoding': 'identity',
      });
    });
  return { routes, objects };
}
