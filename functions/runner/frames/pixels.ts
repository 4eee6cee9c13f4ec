import sharp, { type Sharp } from 'sharp';

// Each frame is seen once, and checks already run side by side.
sharp.cache(false);
sharp.concurrency(1);

/** Three bytes a pixel, row by row. */
export interface Picture {
  data: Buffer;
  width: number;
  height: number;
}

async function pictureOf(image: Sharp): Promise<Picture> {
  const { data, info } = await image.raw().toBuffer({ resolveWithObject: true });
  return info.channels === 3
    ? { data, width: info.width, height: info.height }
    : pictureOf(image.removeAlpha());
}

const imageOf = ({ data, width, height }: Picture) => sharp(data, { raw: { width, height, channels: 3 } });

/** Frames are Chromium's own and checked by their hash, so the decoder is spared profiles and checksums. */
export function decode(png: string): Promise<Picture> {
  return pictureOf(sharp(Buffer.from(png, 'base64'), { ignoreIcc: true, failOn: 'none' }));
}

export async function encode(picture: Picture): Promise<string> {
  return (await imageOf(picture).png({ compressionLevel: 1 }).toBuffer()).toString('base64');
}

export async function cropped(picture: Picture, width: number, height: number): Promise<Picture> {
  return picture.data.length === width * height * 3
    ? picture
    : pictureOf(imageOf(picture).extract({ left: 0, top: 0, width, height }));
}

export async function enlarged(
  picture: Picture,
  width: number,
  height: number,
  background: string,
): Promise<Picture> {
  const [right, bottom] = [width - picture.width, height - picture.height];
  return right + bottom === 0 ? picture : pictureOf(imageOf(picture).extend({ right, bottom, background }));
}
