/* Moving a game to another revision. All that can fail comes first, so it moves whole or not at all. */
#include "link/link.h"

#include "data/documents/kind.h"
#include "kinds/kinds.h"
#include "json/writer.h"

#include <stdio.h>

static void report(bl_link *link, bl_message_type type, int64_t seq, const char *reason) {
    if (!link->connection || seq < 0)
        return;
    bl_queue_start(&link->outbox, type);
    bl_write_integer(&link->outbox, "seq", seq);
    bl_write_optional_text(&link->outbox, "reason", reason);
    bl_queue_end(&link->outbox);
}

void bl_link_report_revision(bl_link *link) {
    report(link, BL_MESSAGE_APPLIED, bl_link_revision(link), NULL);
    report(link, BL_MESSAGE_REJECTED, link->rejected_seq, link->rejection.text);
}

/** Returns false, and says why in `reason`, when the character can't run on `library`. */
static bool prepare(bl_character *character, const bl_library *library, bl_note *reason) {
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
        snprintf(reason->text, sizeof reason->text, "%.300s is gone, and \"%.200s\" runs it.", bl_document_path(old),
                 character->options.id);
    else if (!character->is_reloading)
        snprintf(reason->text, sizeof reason->text, "The game is out of memory.");
    return character->is_reloading;
}

static bool prepare_all(bl_link *link, const bl_library *library, bl_note *refusal) {
    const char *reason = bl_library_error(library);
    if (!reason && link->options.check_edit)
        reason = link->options.check_edit(link->options.context, library);
    if (reason)
        snprintf(refusal->text, sizeof refusal->text, "%s", reason);
    bool is_ready = !reason;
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

static void apply(bl_link *link, bl_revision *revision) {
    bl_revision *old = link->revision;
    link->revision = revision;
    link->library = revision->library;
    link->rejected_seq = -1;
    atomic_store(&revision->is_applied, true);
    report(link, BL_MESSAGE_APPLIED, revision->seq, NULL);
    for (bl_character *character = link->first; character; character = character->next)
        bl_equipment_reload(&character->equipment, link->library);
    if (link->options.on_edit)
        link->options.on_edit(link->options.context, link->library);
    if (old)
        atomic_store(&old->is_released, true);
    bl_library_destroy(link->first_library);
    link->first_library = NULL;
}

/** Neither a new trial's fault nor the cache's is the commit's. */
static void reject(bl_link *link, bl_revision *revision, const bl_note *reason) {
    bool is_trial = revision->has_trial && revision->trial != link->trial;
    if (!is_trial && !revision->is_cached) {
        link->rejected_seq = revision->seq;
        link->rejection = *reason;
        report(link, BL_MESSAGE_REJECTED, link->rejected_seq, reason->text);
    }
    if (is_trial)
        bl_link_log(&link->options, "An edit that was tried was refused: %s", reason->text);
    else
        bl_link_log(&link->options, "Revision %lld was refused: %s", (long long)revision->seq, reason->text);
}

bool bl_link_take_revision(bl_link *link, bl_revision *revision) {
    bl_note reason;
    bool is_ready = prepare_all(link, revision->library, &reason);
    for (bl_character *character = link->first; character; character = character->next)
        finish(character, is_ready);
    if (is_ready)
        apply(link, revision);
    else
        reject(link, revision, &reason);
    if (revision->trial != link->trial && revision->request[0] && link->connection)
        bl_link_reply(link, revision->request, is_ready ? NULL : reason.text);
    link->trial = revision->trial;
    if (!is_ready)
        atomic_store(&revision->is_released, true);
    return is_ready;
}
