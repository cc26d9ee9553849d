import { Link2 } from "lucide-react";
import { type ReactNode, useState } from "react";
import { VectorField } from "../../document/fields";
import { useDocument } from "../../document/hooks";
import { Button } from "../../ui/Button";

export function TransformFields({ at, of = "" }: { at: string; of?: string }): ReactNode {
  const document = useDocument();
  const pointers = (name: string): string[] => ["X", "Y", "Z"].map((axis) => `${at}/${name}${axis}`);
  const [isUniform, setIsUniform] = useState(
    () => !of && new Set(pointers("scale").map((each) => document.get(each) ?? 1)).size === 1,
  );
  const setScales = (_: number, value: number | undefined): void =>
    document.setAll(
      pointers("scale").map((each) => [each, value]),
      `${at}/scale`,
    );
  return (
    <>
      <VectorField label="Position" of={of} pointers={pointers("offset")} fallback={0} step={0.01} />
      <VectorField label="Rotation" of={of} pointers={pointers("rotation")} fallback={0} />
      <VectorField
        label="Scale"
        of={of}
        pointers={pointers("scale")}
        fallback={1}
        step={0.01}
        onChange={isUniform ? setScales : undefined}
        after={
          <Button
            icon={Link2}
            label={`Scale ${of || "the weapon"} evenly`}
            aria-pressed={isUniform}
            onClick={() => setIsUniform(!isUniform)}
          />
        }
      />
    </>
  );
}
