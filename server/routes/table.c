/* Every route, who may call it, and the steps that come before its handler. */
#include "base/url.h"
#include "routes/administration/administration.h"
#include "routes/administration/monitoring.h"
#include "routes/content/content.h"
#include "routes/request/credentials.h"
#include "routes/team/team.h"

#include <string.h>

#define ROLE(name) (1U << BL_ROLE_##name)
#define OPEN 0
#define ADMINS ROLE(ADMIN)
#define WRITERS (ROLE(ADMIN) | ROLE(EDITOR))
/* NONE is somebody with roles only in some projects. authorise() keeps them out of the others. */
#define PEOPLE (WRITERS | ROLE(VIEWER) | ROLE(NONE))
#define EVERYONE (PEOPLE | ROLE(GAME))
#define PLAYERS (WRITERS | ROLE(GAME))

#define API "/api/v1"
#define PROJECT API "/projects/{project}"

/* The first match counts. */
static const bl_route routes[] = {
    {"GET", PROJECT "/files/{rest}", EVERYONE, BL_BODY_NONE, BL_POOL_NONE, bl_get_file},
    {"PUT", PROJECT "/files/{rest}", WRITERS, BL_BODY_FILE, BL_POOL_BLOCKING, bl_put_file},
    {"DELETE", PROJECT "/files/{rest}", WRITERS, BL_BODY_NONE, BL_POOL_BLOCKING, bl_delete_file},
    {"GET", PROJECT "/{kind}/{name}", EVERYONE, BL_BODY_NONE, BL_POOL_NONE, bl_get_document},
    {"PUT", PROJECT "/{kind}/{name}", WRITERS, BL_BODY_DOCUMENT, BL_POOL_BLOCKING, bl_put_document},
    {"PATCH", PROJECT "/{kind}/{name}", WRITERS, BL_BODY_DOCUMENT, BL_POOL_BLOCKING, bl_patch_document},
    {"DELETE", PROJECT "/{kind}/{name}", WRITERS, BL_BODY_NONE, BL_POOL_BLOCKING, bl_delete_document},
    {"GET", PROJECT "/tests", PEOPLE, BL_BODY_NONE, BL_POOL_SIMULATING, bl_get_tests},
    {"GET", PROJECT "/graphs/{name}/coverage", PEOPLE, BL_BODY_NONE, BL_POOL_SIMULATING, bl_get_graph_coverage},
    {"GET", PROJECT "/{kind}/{name}/{rest}", EVERYONE, BL_BODY_NONE, BL_POOL_COMPUTING, bl_run_operation},
    {"POST", PROJECT "/{kind}/{name}/{rest}", PEOPLE, BL_BODY_DOCUMENT, BL_POOL_SIMULATING, bl_run_operation},
    {"PUT", PROJECT "/{kind}/{name}/{rest}", WRITERS, BL_BODY_DOCUMENT, BL_POOL_BLOCKING, bl_run_edit},
    {"PATCH", PROJECT "/{kind}/{name}/{rest}", WRITERS, BL_BODY_DOCUMENT, BL_POOL_BLOCKING, bl_run_edit},
    {"DELETE", PROJECT "/{kind}/{name}/{rest}", WRITERS, BL_BODY_NONE, BL_POOL_BLOCKING, bl_run_edit},
    {"GET", PROJECT "/{kind}", EVERYONE, BL_BODY_NONE, BL_POOL_NONE, bl_list_files},
    {"POST", PROJECT "/{kind}", WRITERS, BL_BODY_DOCUMENT, BL_POOL_BLOCKING, bl_post_document},
    {"POST", PROJECT "/validate/{kind}", PEOPLE, BL_BODY_DOCUMENT, BL_POOL_BLOCKING, bl_validate_document},
    {"POST", PROJECT "/unsaved", PEOPLE, BL_BODY_DOCUMENT, BL_POOL_COMPUTING, bl_post_unsaved},
    {"GET", PROJECT "/files", EVERYONE, BL_BODY_NONE, BL_POOL_NONE, bl_list_files},
    {"GET", PROJECT "/manifest", EVERYONE, BL_BODY_NONE, BL_POOL_BLOCKING, bl_get_manifest},
    {"GET", PROJECT "/problems", PEOPLE, BL_BODY_NONE, BL_POOL_BLOCKING, bl_list_problems},
    {"GET", PROJECT "/references/{rest}", PEOPLE, BL_BODY_NONE, BL_POOL_BLOCKING, bl_get_references},
    {"GET", PROJECT "/rigs/{rest}", EVERYONE, BL_BODY_NONE, BL_POOL_COMPUTING, bl_get_rig},
    {"POST", PROJECT "/renames", WRITERS, BL_BODY_SMALL, BL_POOL_BLOCKING, bl_post_rename},
    {"GET", PROJECT "/commits", PEOPLE, BL_BODY_NONE, BL_POOL_BLOCKING, bl_list_commits},
    {"POST", PROJECT "/commits", WRITERS, BL_BODY_DOCUMENT, BL_POOL_BLOCKING, bl_post_commit},
    {"POST", PROJECT "/merge", PEOPLE, BL_BODY_DOCUMENT, BL_POOL_BLOCKING, bl_post_merge},
    {"GET", PROJECT "/diff", PEOPLE, BL_BODY_NONE, BL_POOL_BLOCKING, bl_get_diff},
    {"POST", PROJECT "/restores", WRITERS, BL_BODY_DOCUMENT, BL_POOL_BLOCKING, bl_post_restore},
    {"GET", PROJECT "/drafts", PEOPLE, BL_BODY_NONE, BL_POOL_NONE, bl_list_drafts},
    {"POST", PROJECT "/drafts", WRITERS, BL_BODY_DOCUMENT, BL_POOL_BLOCKING, bl_post_draft},
    {"GET", PROJECT "/drafts/{name}", PEOPLE, BL_BODY_NONE, BL_POOL_BLOCKING, bl_get_draft},
    {"PATCH", PROJECT "/drafts/{name}", WRITERS, BL_BODY_DOCUMENT, BL_POOL_BLOCKING, bl_patch_draft},
    {"DELETE", PROJECT "/drafts/{name}", WRITERS, BL_BODY_NONE, BL_POOL_BLOCKING, bl_delete_draft},
    {"POST", PROJECT "/drafts/{name}/commit", WRITERS, BL_BODY_NONE, BL_POOL_BLOCKING, bl_commit_draft},
    {"GET", PROJECT "/locks", PEOPLE, BL_BODY_NONE, BL_POOL_NONE, bl_list_locks},
    {"PUT", PROJECT "/locks/{rest}", WRITERS, BL_BODY_SMALL, BL_POOL_BLOCKING, bl_put_lock},
    {"DELETE", PROJECT "/locks/{rest}", WRITERS, BL_BODY_NONE, BL_POOL_BLOCKING, bl_delete_lock},
    {"GET", PROJECT "/releases", PEOPLE, BL_BODY_NONE, BL_POOL_NONE, bl_list_releases},
    {"POST", PROJECT "/releases", WRITERS, BL_BODY_DOCUMENT, BL_POOL_BLOCKING, bl_post_release},
    {"GET", PROJECT "/releases/{name}", PEOPLE, BL_BODY_NONE, BL_POOL_NONE, bl_get_release},
    {"DELETE", PROJECT "/releases/{name}", ADMINS, BL_BODY_NONE, BL_POOL_BLOCKING, bl_delete_release},
    {"GET", PROJECT "/releases/{name}/checks", PEOPLE, BL_BODY_NONE, BL_POOL_COMPUTING, bl_check_release},
    {"GET", PROJECT "/releases/{name}/bundle", EVERYONE, BL_BODY_NONE, BL_POOL_BLOCKING, bl_get_bundle},
    {"GET", PROJECT "/channels", PEOPLE, BL_BODY_NONE, BL_POOL_NONE, bl_list_channels},
    {"GET", PROJECT "/channels/{name}", PEOPLE, BL_BODY_NONE, BL_POOL_NONE, bl_get_channel},
    {"PUT", PROJECT "/channels/{name}", WRITERS, BL_BODY_SMALL, BL_POOL_COMPUTING, bl_put_channel},
    {"DELETE", PROJECT "/channels/{name}", ADMINS, BL_BODY_NONE, BL_POOL_BLOCKING, bl_delete_channel},
    {"GET", PROJECT "/channels/{name}/moves", PEOPLE, BL_BODY_NONE, BL_POOL_NONE, bl_list_moves},
    {"POST", PROJECT "/channels/{name}/rollback", WRITERS, BL_BODY_NONE, BL_POOL_BLOCKING, bl_post_rollback},
    {"PUT", PROJECT "/blobs/{name}", WRITERS, BL_BODY_FILE, BL_POOL_BLOCKING, bl_put_blob},
    {"GET", PROJECT "/games", PEOPLE, BL_BODY_NONE, BL_POOL_BLOCKING, bl_list_games},
    {"GET", PROJECT "/games/{name}", PEOPLE, BL_BODY_NONE, BL_POOL_BLOCKING, bl_get_game},
    {"GET", PROJECT "/games/{name}/instances", PEOPLE, BL_BODY_NONE, BL_POOL_BLOCKING, bl_list_instances},
    {"POST", PROJECT "/games/{name}/why-not", PEOPLE, BL_BODY_SMALL, BL_POOL_BLOCKING, bl_post_why_not},
    {"GET", PROJECT "/games/{name}/recording", PEOPLE, BL_BODY_NONE, BL_POOL_BLOCKING, bl_get_game_recording},
    {"POST", PROJECT "/games/{name}/recording", WRITERS, BL_BODY_SMALL, BL_POOL_BLOCKING, bl_post_game_recording},
    {"POST", PROJECT "/games/{name}/script", WRITERS, BL_BODY_SMALL, BL_POOL_BLOCKING, bl_post_script},
    {"PUT", PROJECT "/games/{name}/trial", WRITERS, BL_BODY_DOCUMENT, BL_POOL_BLOCKING, bl_put_trial},
    {"DELETE", PROJECT "/games/{name}/trial", WRITERS, BL_BODY_NONE, BL_POOL_BLOCKING, bl_delete_trial},
    {"POST", PROJECT "/games/{name}/trial/commit", WRITERS, BL_BODY_NONE, BL_POOL_BLOCKING, bl_commit_trial},
    {"POST", PROJECT "/captures", PLAYERS, BL_BODY_DOCUMENT, BL_POOL_BLOCKING, bl_post_capture},
    {"GET", PROJECT, EVERYONE, BL_BODY_NONE, BL_POOL_NONE, bl_get_project},
    {"GET", API "/projects", PEOPLE, BL_BODY_NONE, BL_POOL_NONE, bl_list_projects},
    {"POST", API "/projects", WRITERS, BL_BODY_SMALL, BL_POOL_BLOCKING, bl_post_project},
    {"GET", API "/templates/{kind}", PEOPLE, BL_BODY_NONE, BL_POOL_NONE, bl_list_templates},
    {"GET", API "/live", EVERYONE, BL_BODY_NONE, BL_POOL_NONE, bl_get_live},
    {"GET", API "/tokens", ADMINS, BL_BODY_NONE, BL_POOL_NONE, bl_list_tokens},
    {"POST", API "/tokens", ADMINS, BL_BODY_SMALL, BL_POOL_BLOCKING, bl_post_token},
    {"DELETE", API "/tokens/{name}", ADMINS, BL_BODY_NONE, BL_POOL_BLOCKING, bl_delete_token},
    {"GET", API "/session", EVERYONE, BL_BODY_NONE, BL_POOL_NONE, bl_get_session},
    {"POST", API "/session", OPEN, BL_BODY_SMALL, BL_POOL_HASHING, bl_post_session},
    {"DELETE", API "/session", EVERYONE, BL_BODY_NONE, BL_POOL_BLOCKING, bl_delete_session},
    {"PUT", API "/session/password", PEOPLE, BL_BODY_SMALL, BL_POOL_HASHING, bl_put_password},
    {"GET", API "/session/tokens", PEOPLE, BL_BODY_NONE, BL_POOL_NONE, bl_list_own_tokens},
    {"POST", API "/session/tokens", PEOPLE, BL_BODY_SMALL, BL_POOL_BLOCKING, bl_post_own_token},
    {"DELETE", API "/session/tokens/{name}", PEOPLE, BL_BODY_NONE, BL_POOL_BLOCKING, bl_delete_own_token},
    {"POST", API "/tickets", EVERYONE, BL_BODY_NONE, BL_POOL_NONE, bl_post_ticket},
    {"GET", API "/people", ADMINS, BL_BODY_NONE, BL_POOL_NONE, bl_list_people},
    {"PATCH", API "/people/{name}", ADMINS, BL_BODY_SMALL, BL_POOL_BLOCKING, bl_patch_person},
    {"DELETE", API "/people/{name}", ADMINS, BL_BODY_NONE, BL_POOL_BLOCKING, bl_delete_person},
    {"GET", API "/invitations", ADMINS, BL_BODY_NONE, BL_POOL_NONE, bl_list_invitations},
    {"POST", API "/invitations", ADMINS, BL_BODY_SMALL, BL_POOL_BLOCKING, bl_post_invitation},
    {"DELETE", API "/invitations/{name}", ADMINS, BL_BODY_NONE, BL_POOL_BLOCKING, bl_delete_invitation},
    {"GET", PROJECT "/members", PEOPLE, BL_BODY_NONE, BL_POOL_NONE, bl_list_members},
    {"PUT", PROJECT "/members/{name}", ADMINS, BL_BODY_SMALL, BL_POOL_BLOCKING, bl_put_member},
    {"DELETE", PROJECT "/members/{name}", ADMINS, BL_BODY_NONE, BL_POOL_BLOCKING, bl_delete_member},
    {"GET", API "/audit", ADMINS, BL_BODY_NONE, BL_POOL_BLOCKING, bl_list_audit},
    {"GET", PROJECT "/webhooks", ADMINS, BL_BODY_NONE, BL_POOL_NONE, bl_list_webhooks},
    {"POST", PROJECT "/webhooks", ADMINS, BL_BODY_SMALL, BL_POOL_BLOCKING, bl_post_webhook},
    {"PATCH", PROJECT "/webhooks/{name}", ADMINS, BL_BODY_SMALL, BL_POOL_BLOCKING, bl_patch_webhook},
    {"DELETE", PROJECT "/webhooks/{name}", ADMINS, BL_BODY_NONE, BL_POOL_BLOCKING, bl_delete_webhook},
    {"GET", PROJECT "/webhooks/{name}/deliveries", ADMINS, BL_BODY_NONE, BL_POOL_BLOCKING, bl_list_deliveries},
    {"POST", PROJECT "/webhooks/{name}/deliveries", ADMINS, BL_BODY_SMALL, BL_POOL_BLOCKING, bl_post_delivery},
    {"POST", PROJECT "/prune", ADMINS, BL_BODY_SMALL, BL_POOL_BLOCKING, bl_post_prune},
    {"GET", API "/backup", ADMINS, BL_BODY_NONE, BL_POOL_BLOCKING, bl_get_backup},
    {"GET", API "/integrity", ADMINS, BL_BODY_NONE, BL_POOL_BLOCKING, bl_get_integrity},
    {"GET", API "/openapi.yaml", OPEN, BL_BODY_NONE, BL_POOL_NONE, bl_get_description},
    {"GET", API "/asyncapi.yaml", OPEN, BL_BODY_NONE, BL_POOL_NONE, bl_get_description},
    {"GET", API "/schemas/{name}", OPEN, BL_BODY_NONE, BL_POOL_NONE, bl_get_description},
    {"GET", "/metrics", ADMINS, BL_BODY_NONE, BL_POOL_BLOCKING, bl_get_metrics},
    {"GET", "/healthz", OPEN, BL_BODY_NONE, BL_POOL_NONE, bl_get_health},
    {"GET", "/assets/{name}", OPEN, BL_BODY_NONE, BL_POOL_NONE, bl_get_page},
    {"GET", "/", OPEN, BL_BODY_NONE, BL_POOL_NONE, bl_get_page},
};

typedef struct span {
    const char *start;
    size_t size;
} span;

typedef struct match {
    span project, name, rest;
    const bl_kind *kind;
} match;

static const bl_kind *kind_in(span part) {
    const bl_kind *kind;
    for (int i = 0; (kind = bl_kind_at(i)) != NULL; i++)
        if (strlen(kind->name) == part.size && memcmp(kind->name, part.start, part.size) == 0)
            break;
    return kind;
}

static bool matches(const char *pattern, const char *target, match *found) {
    *found = (match){0};
    for (; *pattern; pattern++) {
        if (*pattern != '{') {
            if (*pattern != *target++)
                return false;
            continue;
        }
        char which = pattern[1];
        span part = {target, which == 'r' ? strlen(target) : strcspn(target, "/")};
        if (which == 'k')
            found->kind = kind_in(part);
        else
            *(which == 'p' ? &found->project : which == 'n' ? &found->name : &found->rest) = part;
        if (part.size == 0 || (which == 'k' && !found->kind))
            return false;
        target += part.size;
        pattern = strchr(pattern, '}');
    }
    return !*target;
}

static const char *decode(bl_request *request, span part) {
    return part.start ? bl_percent_decode(&request->arena, part.start, part.size) : NULL;
}

static void find_route(bl_request *request) {
    const char *method = strcmp(request->method, "HEAD") == 0 ? "GET" : request->method;
    match found;
    for (const bl_route *route = routes; route < routes + BL_COUNT(routes); route++) {
        if (strcmp(route->method, method) == 0 && matches(route->pattern, request->target, &found)) {
            request->route = route;
            request->kind = found.kind;
            request->project_name = decode(request, found.project);
            request->name = decode(request, found.name);
            request->rest = decode(request, found.rest);
            return;
        }
    }
}

static bool refuse_route(bl_request *request) {
    const char *allowed = "";
    match found;
    for (const bl_route *route = routes; route < routes + BL_COUNT(routes); route++)
        if (matches(route->pattern, request->target, &found))
            allowed = bl_arena_print(&request->arena, "%s%s%s", allowed, *allowed ? ", " : "", route->method);
    if (!*allowed)
        return bl_reply_problem(request, 404, "unknown-route", "There is no route %.200s. See " API "/openapi.yaml.",
                                request->target);
    bl_reply_problem(request, 405, "wrong-method", "This route takes %s.", allowed);
    bl_reply_header(request, "Allow", allowed);
    return false;
}

static bool refuse_role(bl_request *request) {
    const char *needed = "";
    for (int role = BL_ROLE_ADMIN; bl_role_names[role]; role++)
        if ((request->route->roles >> role) & 1U)
            needed = bl_arena_print(&request->arena, "%s%s\"%s\"", needed, *needed ? " or " : "", bl_role_names[role]);
    const char *role = bl_role_names[request->identity.role];
    return bl_reply_problem(request, 403, "wrong-role", "This needs the role %s%s, and yours is %s.", needed,
                            request->project_name ? "" : " for every project", role ? role : "none");
}

static bool authorise(bl_request *request) {
    bl_identity *identity = &request->identity;
    bool exists = true;
    if (request->project_name) {
        bl_db *db = bl_request_db(request);
        exists = bl_db_find_project(db, request->project_name, &request->project);
        identity->role = bl_identity_role_in(db, identity, exists ? request->project.id : BL_UNKNOWN_PROJECT);
        if (identity->role == BL_ROLE_NONE)
            return bl_reply_problem(request, 403, "wrong-project", "%s",
                                    identity->person ? "You have no role in this project."
                                                     : "This token is for another project.");
    }
    if (!((request->route->roles >> identity->role) & 1U))
        return refuse_role(request);
    return exists ||
           bl_reply_problem(request, 404, "unknown-project", "There is no project \"%.200s\".", request->project_name);
}

bool bl_request_admit(bl_request *request) {
    if (bl_request_answer_preflight(request))
        return false;
    find_route(request);
    bool is_open = request->route ? request->route->roles == OPEN : !bl_text_starts_with(request->target, API "/");
    is_open |= bl_request_has_metrics_token(request);
    bool admitted = (is_open || bl_request_identify(request)) &&
                    (request->route ? is_open || authorise(request) : refuse_route(request));
    if (request->arena.failed)
        admitted = bl_reply_no_memory(request);
    /* No read stays open while a body arrives or a worker is awaited. */
    return bl_request_end_read(request) && admitted;
}

void bl_request_run(bl_request *request) {
    if (!request->may_have_lost_rights || request->route->roles == OPEN ||
        (bl_request_identify(request) && authorise(request)))
        request->route->handle(request);
    bl_request_end_read(request);
    if (request->arena.failed || request->reply.text.failed || !request->reply.status)
        bl_reply_no_memory(request);
}
