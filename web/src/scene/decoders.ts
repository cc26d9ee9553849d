// Babylon would fetch these from its CDN.
import dracoBinary from "@babylonjs/core/assets/Draco/draco_decoder_gltf.wasm?url";
import dracoWrapper from "@babylonjs/core/assets/Draco/draco_wasm_wrapper_gltf.js?url";
import meshopt from "@babylonjs/core/assets/meshopt/meshopt_decoder.js?url";
import { DracoDecoder } from "@babylonjs/core/Meshes/Compression/dracoDecoder";
import { MeshoptCompression } from "@babylonjs/core/Meshes/Compression/meshoptCompression";
import { Tools } from "@babylonjs/core/Misc/tools";

Tools.ScriptBaseUrl = `${location.origin}/assets`;
Tools.AssetBaseUrl = `${location.origin}/assets`;
DracoDecoder.DefaultConfiguration = { wasmUrl: dracoWrapper, wasmBinaryUrl: dracoBinary, numWorkers: 0 };
MeshoptCompression.Configuration = { decoder: { url: meshopt } };
