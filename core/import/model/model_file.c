#include "import/model/model_file.h"

#include "base/limits.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>

int bl_model_file_find_clip(const bl_model_file *model, const char *fragment) {
    if (!fragment || !*fragment || model->is_clip_unnamed)
        return model->clip_count ? 0 : -1;
    int named = bl_names_find(BL_NAMES(model->clips, model->clip_count, name), fragment);
    size_t digits = strspn(fragment, "0123456789");
    if (named >= 0 || fragment[digits] || digits > 9)
        return named;
    long index = strtol(fragment, NULL, 10);
    return index < model->clip_count ? (int)index : -1;
}

size_t bl_import_budget(const bl_opening *opening) {
    return bl_limits_resolve(&opening->files->limits).file;
}

void *bl_import_over_budget(bl_opening *opening) {
    return bl_opening_fail(opening, "It unpacks to more than %s, which is the limit (max-file).",
                           bl_size_describe(bl_import_budget(opening)).text);
}
