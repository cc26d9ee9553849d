#include "routes/request/request.h"

const char *bl_media_type(const char *path) {
    static const char *const types[][2] = {
        {".json", "application/json"},
        {".smweapon", "application/json"},
        {".graph", "application/json"},
        {".recording", "application/json"},
        {".gltf", "model/gltf+json"},
        {".glb", "model/gltf-binary"},
        {".vrm", "model/gltf-binary"},
        {".vrma", "model/gltf-binary"},
        {".png", "image/png"},
        {".jpg", "image/jpeg"},
        {".jpeg", "image/jpeg"},
        {".webp", "image/webp"},
        {".svg", "image/svg+xml"},
        {".wav", "audio/wav"},
        {".ogg", "audio/ogg"},
        {".mp3", "audio/mpeg"},
        {".txt", "text/plain; charset=utf-8"},
        {".md", "text/plain; charset=utf-8"},
        {".atlas", "text/plain; charset=utf-8"},
        {".yaml", "application/yaml"},
        {".html", "text/html; charset=utf-8"},
        {".js", "text/javascript"},
        {".wasm", "application/wasm"},
        {".css", "text/css"},
        {".woff2", "font/woff2"},
    };
    for (int i = 0; i < BL_COUNT(types); i++)
        if (bl_text_ends_with_ignoring_case(path, types[i][0]))
            return types[i][1];
    return "application/octet-stream";
}
