"""Computes the features of the entity pairs that a relation might link.

The first eleven features are those of Ruke et al. (2014), with lines instead of sentences. The others are for wire
text, in which a party and its town are adjacent with no verb, and a cue has dozens of spellings.
"""

import numpy as np

from wirescreen.extract.semantics.mentions import MENTION_TYPES, PAYER_TYPE, MentionArray
from wirescreen.extract.semantics.naive_bayes import FeatureKeyArray
from wirescreen.kernels.jit import kernel
from wirescreen.text.tokenizer import HASH_SEED, update_hash

# A feature's index is hashed into its key, so stored models depend on this order.
PAIR_FEATURE_NAMES = (
    "across lines",  # 0
    "word after subject",  # 1
    "word after object",  # 2
    "word before object",  # 3
    "word before subject",  # 4
    "verb before object",  # 5
    "verb before subject",  # 6
    "verb after object",  # 7
    "verb after subject",  # 8
    "location between",  # 9
    "party between",  # 10
    "types",  # 11
    "cue before object",  # 12
    "cue and party between",  # 13
    "cue and distance",  # 14
    "cue and order",  # 15
    "cues between",  # 16
    "lead",  # 17: the cue before the object, or else the word before it
    "both cues",  # 18
)
PAPER_FEATURE_COUNT = 11
MAX_PAIR_DISTANCE = 6  # in mentions; the limit keeps the number of pairs linear in the length of the text

_WORDS_PER_DISTANCE_BUCKET = 3
_MAX_DISTANCE_BUCKET = 2
_ORGANISATION_TYPE, _LOCATION_TYPE, _STREET_TYPE, _POSTCODE_TYPE, _IMPLICIT_PAYER_TYPE = (
    MENTION_TYPES.index(name) for name in ("ORG", "LOC", "STREET", "POSTCODE", PAYER_TYPE)
)


@kernel
def compute_pair_features(
    mentions: MentionArray, subject_index: int, object_index: int, subject_type_mask: int, keys: FeatureKeyArray
) -> bool:
    """Write the feature keys of a pair to `keys`. Return False, and write nothing, if the subject is not eligible.

    `subject_index == object_index` means that the subject is the payer, who is treated as preceding the text.
    """
    if not 0 <= subject_index < len(mentions):
        return False
    subject, object_mention = mentions[subject_index], mentions[object_index]
    is_explicit_subject = subject_index != object_index
    subject_type = subject["type_index"] if is_explicit_subject else _IMPLICIT_PAYER_TYPE
    if subject["field_index"] != object_mention["field_index"] or not subject_type_mask >> subject_type & 1:
        return False

    left_index = min(subject_index, object_index) if is_explicit_subject else max(-1, object_index - MAX_PAIR_DISTANCE)
    right_index = max(subject_index, object_index)
    has_location = has_party = has_address = has_other_identifier = word_count = cue_mask = 0  # between the two
    subject_cue = subject["cue_before"] if is_explicit_subject else -1
    for i in range(left_index + 1, right_index + 1):
        mention = mentions[i]
        if mention["field_index"] != object_mention["field_index"]:
            continue
        word_count += mention["gap_word_count"]
        cue_mask |= mention["gap_cue_mask"]
        if i < right_index:
            mention_type = mention["type_index"]
            is_party = mention_type <= _ORGANISATION_TYPE
            is_address_part = mention_type in (_STREET_TYPE, _POSTCODE_TYPE)
            if is_party and not is_explicit_subject:
                subject_cue = mention["cue_before"]
            # In `to Ann on behalf of Bob`, Ann follows a cue, and so does not compete with the payer as the subject.
            has_party |= is_party and (is_explicit_subject or not subject_cue)
            has_location |= mention_type == _LOCATION_TYPE
            has_address |= is_address_part
            has_other_identifier |= mention_type > _LOCATION_TYPE and not is_address_part

    cue, is_reversed = object_mention["cue_before"], subject_index > object_index
    distance = word_count // _WORDS_PER_DISTANCE_BUCKET + has_other_identifier
    distance_bucket = 0 if has_address else min(_MAX_DISTANCE_BUCKET, distance)
    # The shifts pack several small values into one key.
    keys[0] = is_explicit_subject and mentions[right_index]["first_line"] > mentions[left_index]["last_line"]
    keys[1] = subject["word_after"] * is_explicit_subject
    keys[2] = object_mention["word_after"]
    keys[3] = object_mention["word_before"]
    keys[4] = subject["word_before"] * is_explicit_subject
    keys[5] = object_mention["verb_before"]
    keys[6] = subject["verb_before"] * is_explicit_subject
    keys[7] = object_mention["verb_after"]
    keys[8] = subject["verb_after"] * is_explicit_subject
    keys[9] = has_location
    keys[10] = has_party
    keys[11] = subject_type << 8 | object_mention["type_index"]
    keys[12] = cue
    keys[13] = cue << 8 | has_party << 1 | is_reversed
    keys[14] = cue << 8 | distance_bucket << 1 | is_reversed
    keys[15] = (object_mention["cue_after"] if is_reversed else cue) << 8 | is_explicit_subject + is_reversed
    keys[16] = cue_mask << 1 | is_reversed
    keys[17] = cue << 1 if cue else object_mention["word_before"]
    keys[18] = cue << 8 | (subject_cue + 1) << 1 | is_explicit_subject
    for feature_index in range(len(keys)):
        keys[feature_index] = update_hash(update_hash(HASH_SEED, np.uint64(feature_index)), keys[feature_index])
    return True
