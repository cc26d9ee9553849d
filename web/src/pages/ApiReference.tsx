import "swagger-ui-dist/swagger-ui.css";
import { type ReactNode, useEffect, useRef } from "react";
import type { SwaggerUIBundle } from "swagger-ui-dist";
// @ts-expect-error The package's entry needs Node, and this file of it has no types.
import bundle from "swagger-ui-dist/swagger-ui-bundle.js";

const showSwagger: typeof SwaggerUIBundle = bundle;

export default function ApiReference(): ReactNode {
  const holder = useRef<HTMLDivElement>(null);
  useEffect(() => {
    // Its default validator is another site's.
    showSwagger({
      domNode: holder.current,
      url: "/api/v1/openapi.yaml",
      validatorUrl: null,
      defaultModelsExpandDepth: 0,
    });
  }, []);
  return (
    <>
      <div className="toolbar">
        <span className="dim grow">Requests that you try here run with your session, on the real project.</span>
        <a href="/api/v1/openapi.yaml" download>
          openapi.yaml
        </a>
        <a href="/api/v1/asyncapi.yaml" download>
          asyncapi.yaml
        </a>
      </div>
      <div className="scroll api-reference" ref={holder} />
    </>
  );
}
