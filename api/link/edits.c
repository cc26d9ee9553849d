/* Moving a game to another revision. All that can fail comes first, so it moves whole or not at all. */
#include "link/link.h"

#include "data/documents/kind.h"
#include "kinds/kinds.h"
#include "json/writer.h"

static void report(bl_link *link, bl_message_type type, int64_t seq, const char *reason) {
    if (!link->is_connected || seq < 0)
        return;
    bl_queue_start(&link->outbox, type);
    bl_write_integer(&link->outbox, "seq", seq);
    bl_write_optional_text(&link->outbox, "reason", reason);
    bl_queue_end(&link->outbox);
}

void bl_link_report_revision(bl_link *link) {
    report(link, BL_MESSAGE_APPLIED, bl_link_revision(link), NULL);
    report(link, BL_MESSAGE_REJECTED, link->rejected_seq, link->rejection.message);
}

/** Returns false, and says why in `reason`, when the character can't run on `library`. */
static bool prepare(bl_character *character, const bl_library *library, bl_error *reason) {
    /* It stays with its file while that is there, even when another of the same stem arrives. */
    const bl_document *old = bl_session_document(character->session);
    const bl_document *document = bl_library_find(library, &bl_graphs_kind, bl_document_path(old));
    if (!document)
        document = bl_library_find(library, &bl_graphs_kind, character->options.graph);
    if (document == old)
        return true;
    character->is_reloading = document && bl_session_prepare_reload(character->session, document);
    character->is_moving = document && !bl_text_equal(bl_document_path(document), bl_document_path(old));
    if (!document)
        bl_error_set(reason, BL_STATUS_NOT_FOUND, "%.300s is gone, and \"%.200s\" runs it.", bl_document_path(old),
                     character->options.id);
    else if (!character->is_reloading)
        bl_error_set(reason, BL_STATUS_NO_MEMORY, "The game is out of memory.");
    return character->is_reloading;
}

static bool prepare_all(bl_link *link, const bl_library *library, bl_error *refusal) {
    const char *fault = bl_library_error(library);
    const char *objection =
        !fault && link->options.check_edit ? link->options.check_edit(link->options.context, library) : NULL;
    bool is_ready = !fault && !objection;
    if (!is_ready)
        bl_error_set(refusal, fault ? BL_STATUS_INVALID : BL_STATUS_REFUSED, "%s", fault ? fault : objection);
    for (bl_character *character = link->first; character && is_ready; character = character->next)
        is_ready = prepare(character, library, refusal);
    return is_ready;
}

static void finish(bl_character *character, bool is_applied) {
    if (!character->is_reloading)
        return;
    bl_session_finish_reload(character->session, is_applied);
    character->is_reloading = false;
    character->described = NULL;
    if (is_applied && character->is_moving)
        bl_character_introduce(character);
}

/** Moves every character to `library`, or none. */
static bool reload_characters(bl_link *link, const bl_library *library, bl_error *refusal) {
    bool is_ready = prepare_all(link, library, refusal);
    for (bl_character *character = link->first; character; character = character->next)
        finish(character, is_ready);
    return is_ready;
}

/** `revision` is the one that has `library`, or NULL when the link is to own that. */
static void apply(bl_link *link, bl_library *library, int64_t seq, bl_revision *revision) {
    bl_revision *old_revision = link->revision;
    bl_library *old_library = link->own_library;
    link->library = library;
    link->seq = seq;
    link->revision = revision;
    link->own_library = revision ? NULL : library;
    link->rejected_seq = -1;
    bl_arena_free(&link->asked_arena);
    link->asked_files = (bl_table){.arena = &link->asked_arena};
    report(link, BL_MESSAGE_APPLIED, seq, NULL);
    for (bl_character *character = link->first; character; character = character->next)
        bl_equipment_reload(&character->equipment, library);
    if (link->options.on_edit)
        link->options.on_edit(link->options.context, library);
    if (old_revision)
        atomic_store(&old_revision->is_released, true);
    bl_library_destroy(old_library);
}

/** Neither a new trial's fault nor the cache's is the commit's. */
static void reject(bl_link *link, const bl_revision *revision, const bl_error *reason) {
    bool is_trial = revision->has_trial && revision->trial != link->trial;
    if (!is_trial && !revision->is_cached) {
        link->rejected_seq = revision->seq;
        link->rejection = *reason;
        report(link, BL_MESSAGE_REJECTED, link->rejected_seq, reason->message);
    }
    if (is_trial)
        bl_link_log(link, "An edit that was tried was refused: %s", reason->message);
    else
        bl_link_log(link, "Revision %lld was refused: %s", (long long)revision->seq, reason->message);
}

void bl_link_take_revision(bl_link *link, bl_revision *revision) {
    bl_error reason;
    bool is_ready = reload_characters(link, revision->library, &reason);
    if (is_ready) {
        atomic_store(&revision->is_applied, true);
        apply(link, revision->library, revision->seq, revision);
    } else {
        reject(link, revision, &reason);
    }
    if (revision->trial != link->trial && revision->request[0] && link->is_connected)
        bl_link_reply(link, revision->request, is_ready ? NULL : reason.message);
    link->trial = revision->trial;
    if (!is_ready)
        atomic_store(&revision->is_released, true);
    bl_network_settle(link->network);
}

bl_status bl_link_use_library(bl_link *link, bl_library *library, int64_t revision) {
    if (link->network && link->host.start_request) {
        bl_error_set(&link->error, BL_STATUS_INVALID, "This link gets its files from a server.");
    } else if (reload_characters(link, library, &link->error)) {
        apply(link, library, revision, NULL);
        return BL_STATUS_OK;
    }
    bl_library_destroy(library);
    return link->error.status;
}
