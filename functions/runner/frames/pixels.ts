import sharp from 'sharp';

// Each frame is seen once, and checks already run side by side.
sharp.cache(false);
sharp.concurrency(1);

/** Three bytes a pixel, row by row. */
export interface Picture {
  data: Buffer;
  width: number;
  height: number;
}

export async function decode(png: string): Promise<Picture> {
  const { data, info } = await sharp(Buffer.from(png, 'base64'))
    .removeAlpha()
    .raw()
    .toBuffer({ resolveWithObject: true });
  return { data, width: info.width, height: info.height };
}

export async function encode({ data, width, height }: Picture): Promise<string> {
  const png = await sharp(data, { raw: { width, height, channels: 3 } })
    .png({ compressionLevel: 2 })
    .toBuffer();
  return png.toString('base64');
}
