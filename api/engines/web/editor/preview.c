/* A preview: a game of one character, on a link whose socket leads to the page itself. */
#include "animation/graphs/graph.h"
#include "base/geometry.h"
#include "engines/web/editor/editor.h"
#include "link/link.h"
#include "wire/frame.h"
#include "json/writer.h"

#include <backlot/host.h>

#include <string.h>

static const double STEP = 1.0 / 60;

/** A plane through the origin, and on it a step that covers all beyond its corner in x and z. */
typedef struct preview_ground {
    double slope_x, slope_z;
    bl_vector corner; /**< Its y is the step's height. */
} preview_ground;

typedef struct preview {
    bl_link *link;
    bl_host_socket *socket;
    bl_character *character;
    const char *path; /**< Of the graph, while a library is being taken. */
    double seconds;
    preview_ground ground;
    bl_buffer sent; /**< A JSON list, still open, of what the link has sent since the last reply. */
    bl_arena layout_arena;
    bl_layout layout;
} preview;

static double read_clock(void *context) {
    return ((const preview *)context)->seconds;
}

static void tell(preview *self, const char *message) {
    bl_host_socket_received(self->socket, message, strlen(message));
}

static void open_socket(void *context, bl_host_socket *socket) {
    ((preview *)context)->socket = socket;
    bl_host_socket_opened(socket);
    tell(context, "{\"type\":\"welcome\",\"id\":\"preview\",\"seq\":0,\"role\":\"game\"}");
}

/** The link closes its socket only when it has run out of memory. */
static void close_socket(void *context) {
    ((preview *)context)->sent.failed = true;
}

/** The page reads frames as JSON, so it needs no layouts. */
static void keep_text(preview *self, const char *text, size_t size) {
    bl_arena arena = {0};
    bl_json json = {.arena = &arena};
    const char *copy = bl_arena_copy(&arena, text, size);
    if (copy && bl_json_read(&json, copy, size, 0) && bl_text_equal(bl_json_text(json.root, "type"), "layout")) {
        bl_read_object(&(bl_reader){.json = &json}, json.root, &bl_layout_shape, &self->layout);
        bl_arena_free(&self->layout_arena);
        self->layout_arena = arena;
    } else {
        bl_write_raw(&self->sent, NULL, text, size);
        bl_arena_free(&arena);
    }
}

static void keep_frame(preview *self, const void *bytes, size_t size) {
    bl_arena arena = {0};
    bl_packed_frame packed;
    if (!self->layout_arena.failed && !bl_frame_open(&packed, bytes, size) &&
        !bl_frame_unpack(&packed, &self->layout, &arena)) {
        bl_write_object(&self->sent, NULL);
        bl_write_text(&self->sent, "type", "frame");
        bl_frame_spell(&self->sent, &packed, true);
        bl_write_object_end(&self->sent);
    }
    bl_arena_free(&arena);
}

static void keep_message(void *context, const void *bytes, size_t size, bool is_binary) {
    if (is_binary)
        keep_frame(context, bytes, size);
    else
        keep_text(context, bytes, size);
}

static const char *check_for_graph(void *context, const bl_library *library) {
    const preview *self = context;
    return bl_document_graph(bl_library_document(library, self->path)) ? NULL : "There is no graph at this path.";
}

static void destroy(void *object) {
    preview *self = object;
    bl_link_destroy(self->link);
    bl_buffer_free(&self->sent);
    bl_arena_free(&self->layout_arena);
    bl_free(NULL, self);
}

static const bl_flat_type preview_type = {"preview", destroy};

BL_FLAT bl_handle bl_page_create_preview(bl_flat *flat) {
    preview *self = bl_allocate(NULL, 1, sizeof *self);
    if (!self)
        return bl_flat_lack_memory(flat);
    bl_write_array(&self->sent, NULL);
    self->link =
        bl_link_create_with_host(&(bl_link_options){"preview", .name = "Preview", .check_edit = check_for_graph,
                                                    .context = self, .limits = BL_PAGE_LIMITS},
                                 &(bl_host){self, .clock = read_clock, .open_socket = open_socket, .send = keep_message,
                                            .close_socket = close_socket});
    if (!self->link) {
        destroy(self);
        return bl_flat_lack_memory(flat);
    }
    bl_link_poll(self->link);
    return bl_flat_add(flat, &preview_type, self);
}

/** Moves the character, whose id is "preview", to the graph at `path` in a library. After a failure it runs on. */
BL_FLAT int bl_page_load_preview(bl_flat *flat, bl_handle handle, bl_handle library_handle, const char *path,
                                 double revision) {
    preview *self = bl_flat_get(flat, &preview_type, handle);
    const bl_library *library = self ? bl_flat_library(flat, library_handle) : NULL;
    if (!library)
        return bl_flat_failure(flat);
    bl_library *own = bl_library_change(library, NULL, 0);
    if (!own)
        return bl_flat_lack_memory(flat);
    self->path = path;
    if (bl_link_use_library(self->link, own, (int64_t)revision) != BL_STATUS_OK)
        return bl_flat_fail_with(flat, bl_link_error(self->link));
    if (!self->character)
        self->character = bl_character_create(
            self->link, &(bl_character_options){"preview", path, .model = bl_library_graph(library, path)->rig_path});
    return self->character ? 0 : bl_flat_fail_with(flat, bl_link_error(self->link));
}

/** All 0 is the floor that the clips were made on. */
BL_FLAT int bl_page_set_preview_ground(bl_flat *flat, bl_handle handle, double slope_x, double slope_z, double x,
                                       double y, double z) {
    preview *self = bl_flat_get(flat, &preview_type, handle);
    if (!self)
        return bl_flat_failure(flat);
    self->ground = (preview_ground){slope_x, slope_z, {x, y, z}};
    return 0;
}

/** Gives each foot what a ray down from it would hit, as a game does. */
static void give_ground(const preview_ground *ground, bl_animator *animator) {
    bool is_level = ground->slope_x == 0 && ground->slope_z == 0 && ground->corner.y == 0;
    float from[3], to[3], point[3], normal[3];
    bl_vector_put(normal, bl_direction((bl_vector){-ground->slope_x, 1, -ground->slope_z}, (bl_vector){0, 1, 0}));
    for (int foot = 0; bl_animator_foot_ray(animator, foot, from, to); foot++) {
        double rise = from[0] > ground->corner.x && from[2] > ground->corner.z ? ground->corner.y : 0;
        bl_vector_put(point,
                      (bl_vector){from[0], ground->slope_x * from[0] + ground->slope_z * from[2] + rise, from[2]});
        bl_animator_ground(animator, foot, is_level ? NULL : point, normal);
    }
}

/** A link hangs up on a message that it can't read, so such a one is refused first, as a server does. */
static bool is_readable(bl_flat *flat, const char *text) {
    bl_arena arena = {0};
    bl_message message;
    const char *fault = bl_message_read(&(bl_json){.arena = &arena}, text, strlen(text), &message);
    if (fault)
        bl_flat_fail(flat, BL_STATUS_INVALID, "%s", fault);
    bl_arena_free(&arena);
    return !fault;
}

/**
 * Gives the link a message as from a server; or with NULL, steps the character by 1/60 s. Replies with a list of the
 * messages that the link has sent.
 */
BL_FLAT int bl_page_run_preview(bl_flat *flat, bl_handle handle, const char *message) {
    preview *self = bl_flat_get(flat, &preview_type, handle);
    if (!self || (message && !is_readable(flat, message)))
        return bl_flat_failure(flat);
    if (message && self->socket) {
        tell(self, message);
    } else if (!message && self->character) {
        self->seconds += STEP;
        give_ground(&self->ground, bl_character_animator(self->character));
        bl_character_update(self->character, STEP);
    }
    /* A preview that stands still is not run again, so it tells a whole history now. */
    do
        bl_link_poll(self->link);
    while (self->link->telling);
    bl_write_array_end(&self->sent);
    bl_buffer *out = bl_flat_start_reply(flat);
    bl_buffer_append(out, self->sent.bytes, self->sent.size);
    out->failed |= self->sent.failed;
    bl_buffer_clear(&self->sent);
    bl_write_array(&self->sent, NULL);
    return bl_flat_end_reply(flat);
}
