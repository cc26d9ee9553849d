import type { Schemas } from "../../api/client";
import { fileUrl } from "../../project/project";
import type { Ask } from "../../runtime/questions";

/** A weapon's pictures, as far as the project has them. */
export interface Sprites {
  regions: Schemas["AtlasRegion"][];
  pages: (HTMLImageElement | undefined)[];
  held?: HTMLImageElement;
}

async function loadPicture(path: string | undefined): Promise<HTMLImageElement | undefined> {
  if (!path) return undefined;
  const picture = Object.assign(new Image(), { src: fileUrl(path) });
  return picture.decode().then(
    () => picture,
    () => undefined,
  );
}

export async function loadSprites(ask: Ask, { key, atlas, image }: Schemas["ArsenalWeapon"]): Promise<Sprites> {
  const found = atlas ? await ask<Schemas["Atlas"]>({ route: `weapons/${key}/atlas` }) : undefined;
  const pages = await Promise.all(found?.pages.map(({ path }) => loadPicture(path)) ?? []);
  return { regions: found?.regions ?? [], pages, held: await loadPicture(image) };
}

/** Draws a region about the origin, `width` wide, with +Y down. */
export function drawRegion(context: CanvasRenderingContext2D, sprites: Sprites, index: number, width: number): void {
  const region = sprites.regions[index];
  const page = region && sprites.pages[region.page];
  if (!region || !page) return;
  const [[x = 0, y = 0], [w = 0, h = 0], [fullW = 1, fullH = 1], [left = 0, bottom = 0]] = [
    region.at,
    region.size,
    region.original,
    region.offset,
  ];
  const [packedW, packedH] = region.degrees % 180 ? [h, w] : [w, h];
  context.scale(width / fullW, width / fullW);
  context.translate(left + w / 2 - fullW / 2, fullH / 2 - bottom - h / 2);
  context.rotate((region.degrees * Math.PI) / 180);
  context.drawImage(page, x, y, packedW, packedH, -packedW / 2, -packedH / 2, packedW, packedH);
}
