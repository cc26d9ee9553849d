/** Finds the JSON in a file and reads it, or says what the file is instead. */
#include "import/gltf/reading.h"

#include "base/bytes.h"
#include "base/limits.h"
#include "json/diagnostics.h"

#include <string.h>

enum { HEADER_SIZE = 12, CHUNK_HEADER_SIZE = 8 };

static const char BY_BLENDER[] = "Import it into Blender and choose File > Export > glTF 2.0.";
static const char FROM_FBX[] = "Give it a name that ends in .fbx, and it is converted.";
static const char BY_EXPORTER[] = "Export it as glTF 2.0 from the program that made it.";

static const struct foreign_format {
    const char *extension, *signature, *name, *advice;
} FOREIGN_FORMATS[] = {
    {NULL, "Kaydara FBX", "an FBX file", FROM_FBX},
    {NULL, "; FBX", "an FBX file", FROM_FBX},
    {".blend", "BLENDER", "a Blender file", "Open it in Blender and choose File > Export > glTF 2.0."},
    {".obj", NULL, "a Wavefront OBJ file", BY_BLENDER},
    {".dae", NULL, "a COLLADA file", "Convert it with \"assimp export FILE model.glb\"."},
    {".3ds", NULL, "a 3D Studio file", "Convert it with \"assimp export FILE model.glb\"."},
    {NULL, "HIERARCHY", "a BVH motion capture", "Give it a name that ends in .bvh, and it is converted."},
    {".stl", "solid ", "an STL file", BY_BLENDER},
    {".ply", NULL, "a PLY file", BY_BLENDER},
    {".abc", "Ogawa", "an Alembic file", BY_BLENDER},
    {".usd", "PXR-USDC", "a USD file", BY_BLENDER},
    {".usda", "#usda", "a USD file", BY_BLENDER},
    {".usdc", NULL, "a USD file", BY_BLENDER},
    {".usdz", NULL, "a USD file", BY_BLENDER},
    {".dff", NULL, "a RenderWare model", "Import it into Blender with DragonFF and choose File > Export > glTF 2.0."},
    {".j3o", NULL, "a jMonkeyEngine model", "Use the glTF file that it was made from."},
    {".max", NULL, "a 3ds Max scene", BY_EXPORTER},
    {".ma", "//Maya", "a Maya scene", BY_EXPORTER},
    {".mb", NULL, "a Maya scene", BY_EXPORTER},
    {".vroid", NULL, "a VRoid Studio project", "Export it as VRM from VRoid Studio."},
    {NULL, "version https://git-lfs", "a Git LFS pointer", "Run \"git lfs pull\" to get the real file."},
    {".zip", "PK\3\4", "a ZIP archive", "Unpack it, and use the model inside."},
    {".gz", "\x1f\x8b", "a gzip archive", "Unpack it, and use the model inside."},
    {".html", "<!DOCTYPE html", "a web page", "Download the model itself, not the page that shows it."},
};

static bool refuse_foreign(bl_gltf_reading *reading, const char *start) {
    for (int by_name = 0; by_name < 2; by_name++) {
        for (int i = 0; i < BL_COUNT(FOREIGN_FORMATS); i++) {
            const struct foreign_format *format = &FOREIGN_FORMATS[i];
            if (by_name ? format->extension && bl_text_ends_with_ignoring_case(reading->file->path, format->extension)
                        : format->signature && bl_text_starts_with(start, format->signature))
                return bl_gltf_fail(reading, "It is %s, not glTF. %s", format->name, format->advice);
        }
    }
    return bl_gltf_fail(
        reading, "It is not a glTF file. Models and clips are read from .gltf, .glb, .vrm, .vrma, .fbx and .bvh.");
}

static bool refuse_version(bl_gltf_reading *reading, const char *version) {
    return bl_gltf_fail(reading, "It is glTF %s, and only glTF 2 can be read. %s", version,
                        version[0] == '1' ? "Upgrade it with \"gltf-pipeline -i FILE -o model.glb\"." : BY_EXPORTER);
}

static bool fetch(bl_gltf_reading *reading, size_t offset, size_t size, void *out) {
    return bl_files_read(reading->opening->files, reading->file, offset, size, out) ||
           bl_gltf_fail(reading, "It could not be read.");
}

static size_t word_at(const char *text) {
    return (size_t)bl_little_endian(text, 4);
}

/** Sets where the JSON and the binary chunk are. */
static bool find_chunks(bl_gltf_reading *reading, const char *start, size_t *json_size) {
    size_t size = reading->file->size, stated = word_at(start + 8);
    if (size < HEADER_SIZE + CHUNK_HEADER_SIZE)
        return bl_gltf_fail(reading, "It is cut short, within its header. Copy or export it again.");
    if (word_at(start + 4) != 2)
        return refuse_version(reading, bl_arena_print(&reading->scratch, "%lu", (unsigned long)word_at(start + 4)));
    if (stated > size)
        return bl_gltf_fail(reading, "It is cut short: it has %lu of its %lu bytes. Copy or export it again.",
                            (unsigned long)size, (unsigned long)stated);
    reading->json_offset = HEADER_SIZE + CHUNK_HEADER_SIZE;
    *json_size = word_at(start + HEADER_SIZE);
    if (memcmp(start + HEADER_SIZE + 4, "JSON", 4) != 0 || *json_size > size - reading->json_offset)
        return bl_gltf_fail(reading, "It is damaged: it does not start with a whole JSON chunk. Export it again.");

    size_t next = reading->json_offset + *json_size;
    char header[CHUNK_HEADER_SIZE];
    if (size - next < sizeof header || !fetch(reading, next, sizeof header, header) ||
        memcmp(header + 4, "BIN", 4) != 0)
        return bl_gltf_is_ok(reading);
    reading->binary = (bl_gltf_buffer){.offset = next + sizeof header, .size = word_at(header)};
    return reading->binary.size <= size - reading->binary.offset ||
           bl_gltf_fail(reading, "It is damaged: its binary chunk runs past the end of the file. Export it again.");
}

/** Data URIs cost no more memory than their size, unlike the rest, so they don't count against the limit. */
static size_t size_without_data(const char *text, size_t size) {
    for (const char *at = text; (at = strstr(at, "\"data:")) != NULL;) {
        size_t length = 1 + strcspn(at + 1, "\"[]{}");
        const char *comma = memchr(at, ',', length);
        size_t data = comma ? strcspn(comma + 1, ",\"") : 0;
        size -= data;
        at = comma ? comma + 1 + data : at + length;
    }
    return size;
}

static bool read_json(bl_gltf_reading *reading, size_t size) {
    bl_limits limits = bl_limits_resolve(&reading->opening->files->limits);
    char *text = bl_gltf_spend(reading, size, 1) ? bl_arena_take(&reading->scratch, size + 1, 1) : NULL;
    if (!text || !fetch(reading, reading->json_offset, size, text))
        return false;
    /* Some exporters pad the chunk with zeros in place of spaces. */
    while (size && text[size - 1] == '\0')
        size--;
    if (size_without_data(text, size) > limits.document)
        return bl_gltf_fail(reading, "Its JSON is larger than %s, which is the limit (max-document).",
                            bl_size_describe(limits.document).text);
    bl_json json = {&reading->scratch};
    if (bl_json_read_within(&json, text, size, &limits)) {
        reading->root = json.root;
        return true;
    }
    bl_diagnostics_finish(&json);
    for (int i = 0; i < json.diagnostic_count; i++)
        if (json.diagnostics[i].severity == BL_ERROR)
            return bl_gltf_fail(reading, "Its JSON is damaged at line %d, column %d. %s", json.diagnostics[i].line,
                                json.diagnostics[i].column, json.diagnostics[i].message);
    return bl_gltf_fail(reading, "Its JSON is damaged. Export it again.");
}

bool bl_gltf_read_container(bl_gltf_reading *reading) {
    char start[64] = {0};
    size_t json_size = reading->file->size;
    if (!bl_gltf_is_ok(reading))
        return false;
    if (json_size == 0)
        return bl_gltf_fail(reading, "It is empty.");
    if (!fetch(reading, 0, json_size < sizeof start ? json_size : sizeof start - 1, start))
        return false;
    const char *first = start + bl_json_mark_size(start, strlen(start));
    first += strspn(first, " \t\r\n");
    if (bl_text_starts_with(start, "glTF")) {
        if (!find_chunks(reading, start, &json_size))
            return false;
    } else if (*first != '{' && first < start + sizeof start - 1) {
        return refuse_foreign(reading, start);
    }
    if (!read_json(reading, json_size))
        return false;

    const char *version = bl_json_text(bl_json_member(reading->root, "asset"), "version");
    version = bl_gltf_name(&reading->scratch, version);
    if (!version)
        return bl_gltf_fail(reading, "It is JSON, but not glTF: it has no /asset/version.");
    if (version[0] != '2' || (version[1] && version[1] != '.'))
        return refuse_version(reading, version);
    reading->accessors = bl_gltf_list_of(reading, reading->root, "accessors");
    reading->animations = bl_gltf_list_of(reading, reading->root, "animations");
    reading->materials = bl_gltf_list_of(reading, reading->root, "materials");
    reading->meshes = bl_gltf_list_of(reading, reading->root, "meshes");
    reading->nodes = bl_gltf_list_of(reading, reading->root, "nodes");
    reading->skins = bl_gltf_list_of(reading, reading->root, "skins");
    return bl_gltf_is_ok(reading);
}
