/* Pointing channels at releases. */
#include "project/checks.h"
#include "routes/releases/common.h"
#include "routes/releases/releases.h"
#include "support/clock.h"
#include "json/writer.h"

static void write_channel(bl_buffer *out, const bl_channel *channel) {
    bl_write_object(out, NULL);
    bl_write_text(out, "name", channel->name);
    bl_write_text(out, "release", channel->release_name);
    bl_write_integer(out, "seq", channel->seq);
    bl_write_text(out, "previous", channel->previous);
    bl_write_text(out, "action", channel->action);
    bl_write_text(out, "author", channel->author);
    bl_write_text(out, "time", bl_time_describe(channel->time).text);
    bl_write_object_end(out);
}

static bool list_channel(void *context, const bl_channel *channel) {
    bl_page *page = context;
    if (!bl_page_admit(page, channel->name))
        return false;
    write_channel(page->out, channel);
    return true;
}

void bl_list_channels(bl_request *request) {
    bl_page page;
    if (!bl_page_start(request, &page, false))
        return;
    bl_db_list_channels(bl_request_db(request), request->project.id, page.from, list_channel, &page);
    bl_page_end(&page);
    bl_write_object_end(page.out);
}

static bool find_channel(bl_request *request, bl_db *db, bl_channel *channel) {
    if (bl_db_find_channel(db, request->project.id, request->name, &request->arena, channel))
        return true;
    bl_reply_problem(request, 404, "unknown-channel", "There is no channel \"%.80s\".", request->name);
    return false;
}

static bool reply_channel(bl_request *request, bl_db *db, int status) {
    bl_channel channel;
    if (!find_channel(request, db, &channel))
        return false;
    write_channel(bl_reply_json(request, status), &channel);
    return true;
}

static bool reply_move(bl_request *request, bl_db *db, const char *action, int status) {
    bl_channel to;
    return find_channel(request, db, &to) && reply_channel(request, db, status) &&
           bl_request_report(request, db, BL_EVENT_CHANNEL, action, to.name, to.release_name, to.seq);
}

void bl_get_channel(bl_request *request) {
    reply_channel(request, bl_request_db(request), 200);
}

static bool list_move(void *context, const bl_channel *channel) {
    bl_page *page = context;
    if (!bl_page_admit_number(page, channel->move))
        return false;
    write_channel(page->out, channel);
    return true;
}

void bl_list_moves(bl_request *request) {
    bl_page page;
    int64_t newest;
    if (!find_channel(request, bl_request_db(request), &(bl_channel){0}) || !bl_page_start(request, &page, false) ||
        !bl_page_from_number(&page, INT64_MAX, &newest))
        return;
    bl_db_list_moves(bl_request_db(request), request->project.id, request->name, newest, list_move, &page);
    bl_page_end(&page);
    bl_write_object_end(page.out);
}

static bl_checks run_checks(bl_request *request, const bl_release *release) {
    return bl_release_check(&request->server->projects, bl_request_db(request),
                            bl_state_of_release(request->project.main, release), &request->arena);
}

static void end_with_checks(bl_buffer *out, const bl_checks *checks) {
    bl_write_raw(out, "diagnostics", bl_buffer_text(&checks->diagnostics), checks->diagnostics.size);
    bl_write_object_end(out);
}

void bl_check_release(bl_request *request) {
    bl_release release;
    if (!bl_request_find_release(request, request->name, &release))
        return;
    bl_checks checks = run_checks(request, &release);
    bl_buffer *out = bl_reply_json(request, 200);
    bl_write_object(out, NULL);
    bl_write_flag(out, "passed", !checks.count);
    end_with_checks(out, &checks);
    bl_buffer_free(&checks.diagnostics);
}

static void move_channel(bl_request *request, bl_request_work work, void *context) {
    if (bl_request_transact(request, work, context))
        bl_live_follow_channel(request->server->live, request->project.main, request->name);
}

typedef struct promotion {
    const bl_json_value *source;
    const char *wanted, *if_release;
    bool overrides;
    bl_release release;
    bl_checks checks;
} promotion;

static const bl_field promotion_fields[] = {
    {"release", BL_TEXT, BL_AT(promotion, wanted), .rules = BL_REQUIRED},
    {"override", BL_FLAG, BL_AT(promotion, overrides)},
    {"ifRelease", BL_TEXT, BL_AT(promotion, if_release)},
};
static const bl_shape promotion_shape = {"promotion", BL_FIELDS(promotion, promotion_fields)};

static bool refuse_for_checks(bl_request *request, const promotion *p) {
    bl_reply_problem(request, 409, "checks-failed",
                     "\"%s\" has %s. Cut a release without, or have an administrator override. The first is %s",
                     p->release.name, bl_counted(&request->arena, p->checks.count, "fault"), p->checks.first);
    end_with_checks(bl_problem_extend(request), &p->checks);
    return false;
}

/** `expected` is the release that the caller saw the channel at, or NULL. */
static bool is_as_expected(bl_request *request, const bl_channel *channel, const char *expected) {
    return !expected || bl_text_equal_ignoring_case(expected, channel->release_name) ||
           bl_reply_problem(request, 412, "stale", "The channel \"%s\" is %s%s.", request->name,
                            channel->release ? "now at " : "not there", channel->release_name);
}

static bool promote(bl_request *request, bl_db *db, void *context) {
    promotion *p = context;
    int64_t project = request->project.id;
    bl_channel channel = {.name = request->name, .release_name = ""};
    bool exists = bl_db_find_channel(db, project, request->name, &request->arena, &channel);
    if (!exists && bl_db_release_name_is_taken(db, project, request->name))
        return bl_reply_problem(request, 409, "exists", "\"%s\" is or was the name of a release. Choose another.",
                                request->name);
    if (!bl_request_check_mover(request, db) || !is_as_expected(request, &channel, p->if_release))
        return false;
    if (channel.release == p->release.id)
        return reply_channel(request, db, 200);
    if (p->checks.count && !p->overrides)
        return refuse_for_checks(request, p);
    if (p->checks.count && request->identity.role != BL_ROLE_ADMIN)
        return bl_reply_problem(request, 403, "wrong-role",
                                "\"%s\" fails its checks, and only the project's administrator may override them.",
                                p->release.name);
    if (!bl_db_find_release(db, project, p->release.name, &request->arena, &p->release))
        return bl_reply_problem(request, 404, "unknown-release", "The release \"%s\" was just deleted.",
                                p->release.name);
    channel.release = p->release.id;
    channel.action = p->checks.count ? "override" : "promote";
    channel.author = request->identity.name;
    bl_db_promote(db, project, &channel);
    bl_request_audit(request, db, p->checks.count ? "channel.overridden" : "channel.promoted", request->project_name,
                     "%s to %s.", channel.name, p->release.name);
    return reply_move(request, db, p->checks.count ? "overridden" : "promoted", exists ? 200 : 201);
}

void bl_put_channel(bl_request *request) {
    bl_reader reader;
    promotion p;
    const char *fault = bl_release_name_fault(request->name);
    if (fault) {
        bl_reply_problem(request, 400, "bad-parameter", "%s", fault);
        return;
    }
    if (!bl_body_read(request, &reader, &promotion_shape, &p) ||
        !bl_request_find_release(request, p.wanted, &p.release))
        return;
    p.checks = run_checks(request, &p.release);
    move_channel(request, promote, &p);
    bl_buffer_free(&p.checks.diagnostics);
}

static bool roll_back(bl_request *request, bl_db *db, void *if_release) {
    bl_channel channel;
    if (!find_channel(request, db, &channel) || !bl_request_check_mover(request, db) ||
        !is_as_expected(request, &channel, if_release))
        return false;
    if (!channel.previous)
        return bl_reply_problem(request, 409, "no-previous", "\"%s\" has been at no release before %s.", channel.name,
                                channel.release_name);
    bl_db_roll_back(db, &channel, request->identity.name);
    bl_request_audit(request, db, "channel.rolled-back", request->project_name, "%s to %s.", channel.name,
                     channel.previous);
    return reply_move(request, db, "rolled-back", 200);
}

void bl_post_rollback(bl_request *request) {
    move_channel(request, roll_back, (void *)bl_request_query(request, "ifRelease"));
}

static bool remove_channel(bl_request *request, bl_db *db, void *context) {
    (void)context;
    bl_channel channel;
    if (!find_channel(request, db, &channel) || !bl_request_check_mover(request, db))
        return false;
    bl_request_audit(request, db, "channel.deleted", request->project_name, "%s", request->name);
    bl_reply_json(request, 204);
    return bl_db_remove_channel(db, request->project.id, request->name) &&
           bl_request_report(request, db, BL_EVENT_CHANNEL, "deleted", channel.name, NULL, 0);
}

void bl_delete_channel(bl_request *request) {
    move_channel(request, remove_channel, NULL);
}
