/* The files that Rhubarb, ARKit, Audio2Face and Live Link Face write. */
#include "base/limits.h"
#include "data/sheets/csv.h"
#include "kinds/plays/mouth_builder.h"
#include "json/diagnostics.h"
#include "json/encoding.h"

#include <math.h>
#include <string.h>

static const double USUAL_FRAME_RATE = 30;
static const char NO_SHAPES[] = "It names no ARKit shape, such as \"jawOpen\".";
static const char SPACE[] = " \t\r\n";

typedef struct reading {
    bl_opening *opening;
    bl_json json; /**< Has the text, and a scratch arena. */
    bl_mouth_builder mouth;
} reading;

static void read_rhubarb(reading *r, const bl_json_value *cues) {
    for (const bl_json_value *cue = cues->first; cue && !r->opening->fault; cue = cue->next) {
        const char *need = bl_mouth_add_cue(&r->mouth, bl_json_text(cue, "value"), bl_json_number(cue, "start", -1),
                                            bl_json_number(cue, "end", -1));
        if (need)
            bl_opening_fail(r->opening, "The mouth cue at /mouthCues/%d needs %s.", (int)cue->index, need);
    }
}

/** `weights` is a list in the order of the names, or an object by name. */
static bool read_weights(const bl_json_value *weights, const int *named, int name_count, double *by_shape) {
    if (!bl_json_is(weights, BL_JSON_OBJECT) &&
        !(bl_json_is(weights, BL_JSON_ARRAY) && bl_json_count(weights) == name_count))
        return false;
    BL_JSON_EACH (weight, weights) {
        int shape = weight->key ? bl_arkit_shape_find(weight->key) : named[weight->index];
        if (weight->type != BL_JSON_NUMBER)
            return false;
        if (shape >= 0)
            by_shape[shape] = weight->number;
    }
    return true;
}

static void read_frames(reading *r, const bl_json_value *names, const bl_json_value *frames) {
    const bl_json_value *root = r->json.root;
    double rate = bl_json_number(bl_json_member(root, "metadata"), "fps", USUAL_FRAME_RATE);
    rate = bl_json_number(root, "fps", bl_json_number(root, "exportFps", rate));
    int *named = bl_arena_take(r->json.arena, (size_t)bl_json_count(names), sizeof *named);
    for (const bl_json_value *name = bl_json_first(names); name && named; name = name->next)
        named[name->index] = bl_mouth_add_shape(&r->mouth, name->key ? name->key : name->text);
    if (!r->mouth.arkit.track.width)
        bl_opening_fail(r->opening, NO_SHAPES);
    if (rate < 0.001)
        bl_opening_fail(r->opening, "Its \"fps\" must be greater than 0.");
    for (const bl_json_value *frame = frames->first; frame && named && !r->opening->fault; frame = frame->next) {
        int index = (int)frame->index;
        double by_shape[BL_MOST_TRACK_VALUES] = {0};
        const bl_json_value *weights = frame->type == BL_JSON_ARRAY ? frame : bl_json_member(frame, "weights");
        if (!read_weights(weights, named, bl_json_count(names), by_shape))
            bl_opening_fail(r->opening, "The frame at /%s/%d needs a number for each of the %d names.", frames->key,
                            index, bl_json_count(names));
        else if (!bl_mouth_add_frame(&r->mouth, bl_json_number(frame, "time", index / rate), 1 / rate, by_shape))
            bl_opening_fail(r->opening, "The frame at /%s/%d is out of the order of time.", frames->key, index);
    }
    bl_mouth_shut(&r->mouth);
}

/** Each reader returns the name of its format. */
static const char *read_json(reading *r) {
    if (!bl_json_read_within(&r->json, r->json.text, r->json.size, &r->opening->files->limits))
        return NULL;
    const bl_json_value *root = r->json.root, *cues = bl_json_member(root, "mouthCues"),
                        *matrix = bl_json_member(root, "weightMat"), *frames = bl_json_member(root, "frames"),
                        *names = bl_json_member(root, "names");
    if (bl_json_is(cues, BL_JSON_ARRAY)) {
        read_rhubarb(r, cues);
        return "rhubarb";
    }
    if (bl_json_is(matrix, BL_JSON_ARRAY)) {
        read_frames(r, bl_json_member(root, "facsNames"), matrix);
        return "audio2face";
    }
    if (bl_json_is(frames, BL_JSON_ARRAY)) {
        read_frames(r, names ? names : bl_json_member(frames->first, "weights"), frames);
        return "arkit";
    }
    return bl_opening_fail(r->opening, "It is not lip-sync: it has no \"mouthCues\", \"frames\" or \"weightMat\".");
}

static const char *refuse_at(reading *r, const char *at, const char *what, const char *need) {
    bl_report_at(&r->json, BL_ERROR, "lip-sync", NULL, (size_t)(at - r->json.text), "This %s needs %s.", what, need);
    return NULL;
}

/** Reads seconds, with a point or a comma, and moves past them. Negative when there are none. */
static double take_seconds(const char **at) {
    char digits[32] = {0};
    size_t size = strspn(*at, "0123456789.,");
    size -= size && (*at)[size - 1] == ',';
    memcpy(digits, *at, size < sizeof digits ? size : 0);
    *at += size;
    double seconds;
    return bl_csv_number(digits, strchr(digits, '.') ? '.' : ',', &seconds) ? seconds : -1;
}

/** Each line has a start and a shape. The last marks the end. */
static const char *read_rhubarb_tsv(reading *r, const char *at) {
    while (*at) {
        const char *line = at;
        double start = take_seconds(&at);
        at += strspn(at, " \t,;");
        size_t size = strcspn(at, SPACE);
        const char value[] = {size == 1 ? *at : '\0', '\0'};
        at += size + strspn(at + size, SPACE);
        double end = *at ? take_seconds(&(const char *){at}) : start;
        if (bl_mouth_add_cue(&r->mouth, value, start, fmax(start, end)))
            return refuse_at(r, line, "line", "a time, in order, and a shape from A to H, or X");
    }
    return "rhubarb";
}

static double seconds_in_attribute(const char *tag, const char *end, const char *name) {
    size_t size = strlen(name);
    for (const char *at = tag; at < end; at++) {
        if (strchr(SPACE, *at) && strncmp(at + 1, name, size) == 0) {
            at += 1 + size;
            at += strspn(at, "= \"'");
            return take_seconds(&at);
        }
    }
    return -1;
}

/** Rhubarb's first versions give a duration in place of an end. */
static const char *read_rhubarb_xml(reading *r, const char *at) {
    if (!strstr(at, "</rhubarbResult>"))
        return bl_opening_fail(r->opening, "It is not Rhubarb's XML, or is cut short.");
    for (const char *next; at && (at = strchr(at, '<')); at = next) {
        next = strstr(at, strncmp(at, "<!--", 4) == 0 ? "-->" : ">");
        if (!next || strncmp(at, "<mouthCue", 9) != 0 || !strchr(SPACE, at[9]))
            continue;
        double start = seconds_in_attribute(at, next, "start"), end = seconds_in_attribute(at, next, "end");
        const char *text = next + 1 + strspn(next + 1, SPACE);
        const char value[] = {strcspn(text, "< \t\r\n") == 1 ? *text : '\0', '\0'};
        const char *need = bl_mouth_add_cue(&r->mouth, value, start,
                                            end < 0 ? start + seconds_in_attribute(at, next, "duration") : end);
        if (need)
            return refuse_at(r, at, "cue", need);
    }
    return "rhubarb";
}

typedef struct timecode {
    double second, frame; /**< Of the day, and within that second. */
} timecode;

/** HH:MM:SS:FF, with a fraction of a frame or none. A drop-frame timecode has ";" before its frames. */
static bool read_timecode(const char *at, timecode *out) {
    *out = (timecode){0};
    for (int i = 0; i < 3; i++) {
        double part = take_seconds(&at);
        if (part < 0 || (*at != ':' && *at != ';'))
            return false;
        at++;
        out->second = out->second * 60 + part;
    }
    out->frame = take_seconds(&at);
    return out->frame >= 0 && !*at;
}

static const char *cell_of(const bl_csv *csv, int column) {
    return column < csv->count ? csv->cells[column].text : "";
}

/** The file doesn't give its rate, but its frames count up to that in each second. The app's own default is 60. */
static double find_rate(bl_csv csv, int column) {
    static const double rates[] = {24, 25, 30, 48, 50, 60, 120};
    timecode before = {-1}, now;
    double highest = 0;
    bool has_wrapped = false;
    while (bl_csv_next(&csv) && read_timecode(cell_of(&csv, column), &now)) {
        has_wrapped |= before.second >= 0 && now.second != before.second;
        highest = fmax(highest, now.frame);
        before = now;
    }
    for (int i = 0; i < BL_COUNT(rates); i++)
        if (highest < rates[i] && (has_wrapped || rates[i] >= 60))
            return rates[i];
    return ceil(highest + 1);
}

static bool read_row(const bl_csv *csv, const int *named, int width, double *by_shape) {
    for (int i = 0; i < width; i++) {
        const char *cell = cell_of(csv, i);
        if (named[i] >= 0 && !bl_csv_number(cell, strchr(cell, ',') ? ',' : '.', &by_shape[named[i]]))
            return false;
    }
    return true;
}

static const char *read_live_link_face(reading *r) {
    enum { DAY = 24 * 60 * 60 };
    bl_csv csv;
    if (!bl_csv_open(&csv, &r->json, "Timecode")) {
        return bl_opening_fail(r->opening, "It is not lip-sync: neither JSON, nor Rhubarb's TSV or XML, nor a CSV "
                                           "with Live Link Face's column \"Timecode\".");
    }
    int width = csv.count, column = 0, *named = bl_arena_take(r->json.arena, (size_t)width, sizeof *named);
    for (int i = 0; i < width && named; i++) {
        named[i] = bl_mouth_add_shape(&r->mouth, csv.cells[i].text);
        column = bl_csv_names_match(csv.cells[i].text, "Timecode") ? i : column;
    }
    if (!named || !r->mouth.arkit.track.width)
        return bl_opening_fail(r->opening, NO_SHAPES);
    double rate = find_rate(csv, column), first = -1;
    while (bl_csv_next(&csv)) {
        /* While the app sees no face, a row has only its timecode and a count of 0. */
        if (csv.count <= 2 && width > 2)
            continue;
        const char *row = r->json.text + csv.cells->offset;
        double by_shape[BL_MOST_TRACK_VALUES] = {0};
        timecode code;
        if (!read_timecode(cell_of(&csv, column), &code) || !read_row(&csv, named, width, by_shape))
            return refuse_at(r, row, "row", "a timecode such as 14:05:09:42.310, and a number for each shape");
        double time = code.second + code.frame / rate;
        first = first < 0 ? time : first;
        time += first - time > DAY / 2.0 ? DAY : 0;
        if (!bl_mouth_add_frame(&r->mouth, time - first, 1 / rate, by_shape))
            return refuse_at(r, row, "row", "a timecode after the one before");
    }
    bl_mouth_shut(&r->mouth);
    return "arkit";
}

static const char *read_any(reading *r) {
    bl_opening *opening = r->opening;
    if (opening->file->size > opening->files->limits.document)
        return bl_opening_fail(opening, "It is larger than the document limit of %s (max-document).",
                               bl_size_describe(opening->files->limits.document).text);
    r->json.text = bl_files_read_all(opening->files, opening->file, r->json.arena);
    r->json.size = opening->file->size;
    if (r->json.text)
        bl_encoding_keep(r->json.arena, &r->json.text, &r->json.size);
    if (!r->json.text)
        return NULL;
    const char *start = r->json.text + bl_json_mark_size(r->json.text, r->json.size);
    start += strspn(start, SPACE);
    if (*start == '<')
        return read_rhubarb_xml(r, start);
    if (*start >= '0' && *start <= '9')
        return read_rhubarb_tsv(r, start);
    return *start == '{' || *start == '[' ? read_json(r) : read_live_link_face(r);
}

static const void *read_lip_sync(bl_opening *opening) {
    bl_arena scratch = {.allocator = opening->arena->allocator};
    reading r = {opening, {.arena = &scratch}, bl_mouth_start(opening->arena)};
    const char *format = read_any(&r);
    bl_diagnostics_finish(&r.json);
    const bl_diagnostic *error = bl_diagnostics_first(&r.json, BL_ERROR);
    if (error)
        bl_opening_fail(opening, "Line %d: %s", error->line, error->message);
    if (format && !r.mouth.vrm.track.key_count)
        bl_mouth_add_cue(&r.mouth, "X", 0, 0);
    opening->arena->failed |= scratch.failed;
    bl_arena_free(&scratch);
    bl_speech *speech = format && !opening->fault ? bl_arena_take(opening->arena, 1, sizeof *speech) : NULL;
    if (speech)
        *speech = (bl_speech){r.mouth.length, {opening->file->path, format, r.mouth.vrm.track, r.mouth.arkit.track}};
    return speech;
}

const bl_format bl_lip_sync_format = {"lip-sync", read_lip_sync};
