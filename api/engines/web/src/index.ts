export { BacklotError, type Status } from "./runtime.js";
