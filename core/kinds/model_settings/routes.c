/* The resolved models as JSON. */
#include "kinds/model_settings/settings.h"
#include "json/writer.h"

#include <math.h>
#include <string.h>

enum { USUAL_PAGE = 1000 };

static const char *const source_names[] = {"default", "estimate", "file", "script"};
static const char *const status_names[] = {"listed", "unlisted", "left-out"};

static void write_value(bl_buffer *out, const bl_model *model, const bl_field *field, bl_value_source source) {
    const void *value = (const char *)model + field->offset;
    int choice;
    if (field->type == BL_CHOICE) {
        memcpy(&choice, value, sizeof choice);
        bl_write_text(out, "value", field->choices[choice]);
    } else if (field->type == BL_TEXT) {
        bl_write_text(out, "value", *(const char *const *)value);
    } else if (source == BL_FROM_DEFAULT && (field->rules & BL_POSITIVE) && *(const double *)value == 0) {
        bl_write_text(out, "value", NULL);
    } else if (field->type == BL_VECTOR) {
        bl_write_numbers(out, "value", value, 3);
    } else {
        bl_write_number(out, "value", *(const double *)value);
    }
}

static void end_setting(bl_buffer *out, bl_value_source source) {
    bl_write_text(out, "source", source_names[source]);
    bl_write_object_end(out);
}

static void write_derived(bl_buffer *out, const char *key, double value, bl_value_source source) {
    bl_write_object(out, key);
    bl_write_number(out, "value", value);
    end_setting(out, source);
}

/** Writes the settings from `first` on, and the friction against the map. */
static void write_settings(bl_buffer *out, const bl_model *model, bl_model_setting first) {
    for (bl_model_setting setting = first; setting <= BL_MODEL_SYNC_ERROR; setting++) {
        const bl_field *field = &bl_model_entry_shape.fields[setting];
        bl_write_object(out, field->name);
        write_value(out, model, field, bl_model_source(model, setting));
        end_setting(out, bl_model_source(model, setting));
    }
    write_derived(out, "map_friction", bl_combined_friction(model->friction, BL_MAP_FRICTION),
                  bl_model_source(model, BL_MODEL_FRICTION));
}

static void end_part(bl_buffer *out, const char *surface) {
    bl_write_text(out, "surface", surface);
    bl_write_object_end(out);
}

static void write_parts(bl_buffer *out, const bl_catalogue_entry *entry) {
    bl_write_array(out, "spheres");
    for (int i = 0; i < entry->sphere_count; i++) {
        bl_write_object(out, NULL);
        bl_write_numbers(out, "centre", entry->spheres[i].centre, 3);
        bl_write_number(out, "radius", entry->spheres[i].radius);
        end_part(out, entry->spheres[i].surface);
    }
    bl_write_array_end(out);
    bl_write_array(out, "boxes");
    for (int i = 0; i < entry->box_count; i++) {
        bl_write_object(out, NULL);
        bl_write_numbers(out, "min", entry->boxes[i].min, 3);
        bl_write_numbers(out, "max", entry->boxes[i].max, 3);
        end_part(out, entry->boxes[i].surface);
    }
    bl_write_array_end(out);
    bl_write_array(out, "triangles");
    for (int i = 0; i < entry->triangle_count; i++) {
        bl_write_object(out, NULL);
        for (int corner = 0; corner < 3; corner++)
            bl_write_numbers(out, (char[]){(char)('a' + corner), '\0'}, entry->triangles[i].corners[corner], 3);
        end_part(out, entry->triangles[i].surface);
    }
    bl_write_array_end(out);
}

static void write_geometry(bl_buffer *out, const bl_model_geometry *geometry) {
    if (!geometry) {
        bl_write_text(out, "geometry", NULL);
        return;
    }
    bl_write_object(out, "geometry");
    bl_write_text(out, "file", geometry->file);
    bl_write_numbers(out, "min", geometry->min, 3);
    bl_write_numbers(out, "max", geometry->max, 3);
    if (!geometry->file)
        write_parts(out, (const bl_catalogue_entry *)geometry);
    bl_write_object_end(out);
}

static void write_model(bl_buffer *out, const bl_model *model) {
    bl_write_object(out, NULL);
    bl_write_integer(out, "id", model->id);
    bl_write_text(out, "key", model->source ? model->source->key : NULL);
    bl_write_text(out, "status", status_names[model->status]);
    write_settings(out, model, BL_MODEL_NAME);
    bl_write_object(out, "material");
    bl_write_text(out, "value", model->material->name);
    end_setting(out, model->geometry ? BL_FROM_ESTIMATE : BL_FROM_DEFAULT);
    bool has_volume = model->geometry || model->volume > 0;
    write_derived(out, "volume", has_volume ? model->volume : NAN, has_volume ? BL_FROM_ESTIMATE : BL_FROM_DEFAULT);
    write_geometry(out, model->geometry);
    bl_write_object_end(out);
}

bl_outcome bl_models_get(bl_call *call) {
    double mass = 0;
    if (!bl_call_number(call, "mass", 0, INFINITY, &mass))
        return BL_REFUSED;
    int id;
    const bl_model *model = bl_model_id_parse(call->part, &id)
                                ? bl_model_settings_find(bl_document_model_settings(call->document), id)
                                : NULL;
    if (!model) {
        call->failure = bl_arena_print(call->request->json->arena,
                                       "The model \"%.80s\" is not in the catalogue, and the file has no entry for it "
                                       "or one that is left out.",
                                       call->part);
        return BL_NOT_FOUND;
    }
    bl_model made = bl_model_with_mass(model, mass);
    write_model(call->reply, &made);
    return BL_DONE;
}

bl_outcome bl_models_list(bl_call *call) {
    const bl_model_settings *settings = bl_document_model_settings(call->document);
    double cursor = 0, limit = USUAL_PAGE;
    bool is_first = bl_text_is_blank(call->parameter(call->context, "cursor"));
    if ((!is_first && !bl_call_number(call, "cursor", 0, INFINITY, &cursor)) ||
        !bl_call_number(call, "limit", 1, INFINITY, &limit))
        return BL_REFUSED;
    int first = (int)fmin(cursor, settings->model_count), end = (int)fmin(first + ceil(limit), settings->model_count);
    bl_buffer *out = call->reply;
    out->limit = call->request->limits.reply;
    bl_write_object(out, NULL);
    bl_write_array(out, "items");
    for (int i = first; i < end && !out->failed; i++)
        write_model(out, &settings->models[i]);
    bl_write_array_end(out);
    bl_write_text(out, "next",
                  end < settings->model_count ? bl_arena_print(call->request->json->arena, "%d", end) : NULL);
    bl_write_integer(out, "total", settings->model_count);
    bl_write_texts(out, "leftOut", settings->left_out, settings->left_out_count);
    bl_write_object_end(out);
    return bl_call_end(call, "Ask for fewer with ?limit=.");
}

bl_outcome bl_models_get_defaults(bl_call *call) {
    bl_write_object(call->reply, NULL);
    write_settings(call->reply, bl_document_model_settings(call->document)->defaults, BL_MODEL_FRICTION);
    bl_write_object_end(call->reply);
    return BL_DONE;
}
