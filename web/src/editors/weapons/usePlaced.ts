import type { Schemas } from "../../api/client";
import { useDocument, useValue } from "../../document/hooks";
import { asText } from "../../document/json";
import { useProject } from "../../project/project";
import { answer, SETTLING, useLibrary } from "../../runtime/questions";
import { useLoad } from "../../ui/Loaded";

/**
 * The models and the joint to show for the posture at a pointer. It asks about a weapon that has only the fields which
 * decide those, so an error in any other can't stop the answer.
 */
export function usePlaced(posture: string): Schemas["PlacedWeapon"] | undefined {
  const { path, paths } = useDocument();
  const library = useLibrary();
  const seq = useProject((project) => project.seq);
  const text = (value: unknown): string | undefined => (typeof value === "string" ? value : undefined);
  const weapon = JSON.stringify({
    id: "preview",
    modelAssetId: asText(useValue("/modelAssetId")),
    postures: [{ id: "shown", name: "Shown", attachmentPoint: text(useValue(`${posture}/attachmentPoint`)) }],
    designerMetadata: { previewPlayerModelAssetId: text(useValue("/designerMetadata/previewPlayerModelAssetId")) },
  });
  const side = JSON.stringify({ previewRig: text(useValue("side/previewRig")) });
  const unsaved = [
    { path, text: weapon, kind: "weapons" },
    { path: paths.side, text: side },
  ];
  return useLoad(
    () => library.use({ unsaved }, (handle) => answer<Schemas["PlacedWeapon"]>(handle, path, { route: "placed" })),
    [path, weapon, side, seq],
    SETTLING,
  ).value;
}
