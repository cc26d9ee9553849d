/* What a model takes from its geometry, and from a script. */
#include "base/maths.h"
#include "kinds/model_settings/collision.h"
#include "kinds/model_settings/settings.h"

#include <math.h>

static const double LEAST_MASS = 0.05, MOST_MASS = 50000;

/* A flat model, such as a sign, still gets a shape with an inside. */
static const double LEAST_SIZE = 0.01;

static bool is_given(const bl_model *model, bl_model_setting setting) {
    return (model->given >> setting) & 1U;
}

static void estimate(bl_model *model, bl_model_setting setting, double *out, double value) {
    if (!is_given(model, setting)) {
        *out = value;
        model->estimated |= 1U << setting;
    }
}

const char *bl_model_lacks(const bl_model *model) {
    if (model->shape == BL_SHAPE_MODEL)
        return "shape";
    if (model->shape == BL_SHAPE_BOX)
        return is_given(model, BL_MODEL_SIZE) ? NULL : "size";
    if (!is_given(model, BL_MODEL_RADIUS))
        return "radius";
    return model->shape == BL_SHAPE_CYLINDER && !is_given(model, BL_MODEL_HEIGHT) ? "height" : NULL;
}

static void estimate_sizes(bl_model *model, const bl_model_geometry *geometry) {
    double extent[3];
    for (int axis = 0; axis < 3; axis++) {
        extent[axis] = geometry->max[axis] - geometry->min[axis];
        estimate(model, BL_MODEL_OFFSET, &model->offset[axis], (geometry->min[axis] + geometry->max[axis]) / 2);
        if (model->shape == BL_SHAPE_BOX)
            estimate(model, BL_MODEL_SIZE, &model->size[axis], fmax(extent[axis], LEAST_SIZE));
    }
    double along = extent[model->axis], across = extent[(model->axis + 1) % 3] + extent[(model->axis + 2) % 3];
    if (model->shape == BL_SHAPE_SPHERE)
        estimate(model, BL_MODEL_RADIUS, &model->radius, fmax((along + across) / 6, LEAST_SIZE / 2));
    if (model->shape == BL_SHAPE_CYLINDER) {
        estimate(model, BL_MODEL_RADIUS, &model->radius, fmax(across / 4, LEAST_SIZE / 2));
        estimate(model, BL_MODEL_HEIGHT, &model->height, fmax(along, LEAST_SIZE));
    }
}

static double volume_of_shape(const bl_model *model) {
    double disc = BL_PI * model->radius * model->radius;
    return model->shape == BL_SHAPE_BOX      ? model->size[0] * model->size[1] * model->size[2]
           : model->shape == BL_SHAPE_SPHERE ? disc * model->radius * 4 / 3
                                             : disc * model->height;
}

void bl_model_estimate(bl_model *model, bl_catalogue *catalogue, const bl_catalogue_entry *entry) {
    model->geometry = entry ? &entry->geometry : NULL;
    const bl_model_material *material = model->material = entry ? entry->material : &bl_model_materials[0];
    if (!is_given(model, BL_MODEL_SYNC_ERROR))
        model->sync_error = catalogue->sync_error;
    if (material != &bl_model_materials[0]) {
        estimate(model, BL_MODEL_FRICTION, &model->friction, material->friction);
        estimate(model, BL_MODEL_BOUNCE, &model->bounce, material->bounce);
    }
    if (entry)
        estimate_sizes(model, &entry->geometry);
    else if (bl_model_lacks(model))
        return;
    model->volume = model->shape == BL_SHAPE_MODEL ? bl_entry_volume(catalogue, entry) : volume_of_shape(model);
    estimate(model, BL_MODEL_MASS, &model->mass, bl_clamp(model->volume * material->density, LEAST_MASS, MOST_MASS));
}

bl_model bl_model_with_mass(const bl_model *model, double mass) {
    bl_model made = *model;
    if (mass > 0) {
        made.mass = mass;
        made.scripted |= 1U << BL_MODEL_MASS;
    }
    return made;
}

bl_value_source bl_model_source(const bl_model *model, bl_model_setting setting) {
    return (model->scripted >> setting) & 1U    ? BL_FROM_SCRIPT
           : is_given(model, setting)           ? BL_FROM_FILE
           : (model->estimated >> setting) & 1U ? BL_FROM_ESTIMATE
                                                : BL_FROM_DEFAULT;
}

double bl_combined_friction(double one, double other) {
    return sqrt(one * other);
}
