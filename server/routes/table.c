#include "routes/table.h"
#include "routes/administration/administration.h"
#include "routes/content/content.h"
#include "routes/games/games.h"
#include "routes/releases/releases.h"
#include "routes/static.h"
#include "routes/team/team.h"

#define ROLE(name) (1U << BL_ROLE_##name)
#define OPEN BL_OPEN_ROUTE
#define ADMINS ROLE(ADMIN)
#define WRITERS (ROLE(ADMIN) | ROLE(EDITOR))
/* NONE is somebody with roles only in some projects. The router keeps them out of the others. */
#define PEOPLE (WRITERS | ROLE(VIEWER) | ROLE(NONE))
#define EVERYONE (PEOPLE | ROLE(GAME))
#define PLAYERS (WRITERS | ROLE(GAME))

#define API BL_ROUTE_PREFIX
#define PROJECT API "/projects/{project}"

/* The first match counts. */
const bl_route bl_routes[] = {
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

const int bl_route_count = BL_COUNT(bl_routes);
