/* What a model file holds: its joints, clips, morph targets and humanoid map. */
#include "import/import.h"
#include "project/view.h"
#include "routes/content/content.h"
#include "json/writer.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/** The shortest decimal that is still this float, so that a length of 0.8 does not read 0.800000011920929. */
static double shortened(float value) {
    char text[32];
    for (int digits = 6; digits < 9; digits++) {
        snprintf(text, sizeof text, "%.*g", digits, (double)value);
        if (strtof(text, NULL) == value)
            return strtod(text, NULL);
    }
    return value;
}

static void write_point(bl_buffer *out, const char *key, const float point[3]) {
    bl_write_numbers(out, key, (const double[]){shortened(point[0]), shortened(point[1]), shortened(point[2])}, 3);
}

static void write_joints(bl_buffer *out, const bl_rig *rig) {
    bl_write_array(out, "joints");
    for (int i = 0; i < rig->joint_count; i++) {
        bl_write_object(out, NULL);
        bl_write_text(out, "name", rig->joints[i].name);
        bl_write_integer(out, "parent", rig->joints[i].parent);
        bl_write_integer(out, "node", rig->joints[i].node);
        write_point(out, "position", &rig->joints[i].world.m[12]);
        bl_write_object_end(out);
    }
    bl_write_array_end(out);
}

static void write_clips(bl_buffer *out, const bl_model_file *model) {
    bl_write_array(out, "clips");
    for (int i = 0; i < model->clip_count; i++) {
        bl_write_object(out, NULL);
        bl_write_text(out, "name", model->clips[i].name);
        bl_write_number(out, "length", shortened((float)model->clips[i].length));
        if (model->clips[i].start > 0)
            bl_write_number(out, "start", shortened((float)model->clips[i].start));
        bl_write_object_end(out);
    }
    bl_write_array_end(out);
}

static void write_bones(bl_buffer *out, const char *key, const bl_rig *rig, const int *joints) {
    bl_write_object(out, key);
    for (int bone = 0; bone < BL_HUMANOID_BONE_COUNT; bone++)
        if (joints[bone] >= 0)
            bl_write_text(out, bl_humanoid_bones[bone], rig->joints[joints[bone]].name);
    bl_write_object_end(out);
}

static void write_morphs(bl_buffer *out, const bl_rig *rig) {
    bl_write_array(out, "morphTargets");
    for (int i = 0; i < rig->morph_count; i++) {
        bl_write_object(out, NULL);
        bl_write_text(out, "name", rig->morphs[i].name);
        bl_write_integer(out, "node", rig->morphs[i].node);
        bl_write_integer(out, "index", rig->morphs[i].target);
        bl_write_object_end(out);
    }
    bl_write_array_end(out);
}

static void write_expressions(bl_buffer *out, const bl_rig *rig) {
    bl_write_array(out, "expressions");
    for (int i = 0; i < rig->expression_count; i++) {
        const bl_face_expression *expression = &rig->expressions[i];
        bl_write_object(out, NULL);
        bl_write_text(out, "name", expression->name);
        bl_write_flag(out, "isBinary", expression->is_binary);
        if (expression->node >= 0)
            bl_write_integer(out, "node", expression->node);
        bl_write_array(out, "binds");
        for (int k = 0; k < expression->bind_count; k++) {
            bl_write_object(out, NULL);
            bl_write_text(out, "morphTarget", rig->morphs[expression->binds[k].morph].name);
            bl_write_number(out, "weight", shortened(expression->binds[k].weight));
            bl_write_object_end(out);
        }
        bl_write_array_end(out);
        bl_write_object_end(out);
    }
    bl_write_array_end(out);
}

static void write_model(bl_buffer *out, const bl_model_file *model) {
    bl_write_object(out, NULL);
    bl_write_text(out, "format", model->format);
    write_joints(out, &model->rig);
    write_clips(out, model);
    bl_write_object(out, "bounds");
    write_point(out, "min", model->least);
    write_point(out, "max", model->most);
    bl_write_object_end(out);
    if (bl_rig_is_humanoid(&model->rig))
        write_bones(out, "humanoid", &model->rig, model->rig.humanoid);
    bool has_found = false;
    for (int bone = 0; bone < BL_HUMANOID_BONE_COUNT; bone++)
        has_found |= model->rig.found[bone] >= 0;
    if (memcmp(model->rig.found, model->rig.humanoid, sizeof model->rig.found) != 0 ||
        (has_found && !bl_rig_is_humanoid(&model->rig)))
        write_bones(out, "humanoidFound", &model->rig, model->rig.found);
    if (model->rig.map_fault)
        bl_write_text(out, "humanoidProblem", model->rig.map_fault);
    if (model->rig.morph_count)
        write_morphs(out, &model->rig);
    if (model->rig.expression_count)
        write_expressions(out, &model->rig);
    bl_write_object_end(out);
}

void bl_get_rig(bl_request *request) {
    bl_project_state at;
    if (!bl_request_check_path(request, request->rest) || !bl_request_state(request, &at))
        return;
    bl_view view;
    bl_view_start(&view, &request->server->projects, bl_request_db(request), at, &request->arena);
    bl_files files = bl_view_files(&view);
    const bl_listing *file = bl_files_at(&files, request->rest);
    const char *fault = NULL;
    const bl_model_file *model = file ? bl_files_open(&files, file, &bl_model_file_format, NULL, &fault) : NULL;
    if (bl_request_end_read(request)) {
        if (model)
            write_model(bl_reply_json(request, 200), model);
        else if (file)
            bl_reply_problem(request, 422, "bad-model", "\"%s\" can't be used as a model. %s", file->path, fault);
        else
            bl_reply_problem(request, 404, "unknown-file", "There is no file \"%s\".", request->rest);
    }
    bl_files_let_go(&files);
}
