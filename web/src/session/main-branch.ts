/** Apart from the route, which needs a browser to load. */
export const MAIN = "main";
