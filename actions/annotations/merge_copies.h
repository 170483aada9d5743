#pragma once

#include "actions/label.h"
#include "core/agreement.h"

namespace kinelens {

struct MergeResult {
    qsizetype taken = 0;    ///< Things that only the other copy changed.
    qsizetype agreed = 0;   ///< Things that people in both changed, alike.
    qsizetype disputed = 0; ///< Things that people in both changed, otherwise. These stay as they are here.
    QStringList missingClips;
    Agreement onClips; ///< Only what both labelled apart counts, and not what they had from one source.
    Agreement overTime;
    Changes undoing;

    /// A sentence in each.
    QStringList summary() const;
};

/// Brings in the edits of another copy of the project, or of another project of the same clips. That one is only read.
MergeResult mergeCopy(const Project& project, const QString& otherFolder, bool dryRun);

struct Dispute {
    QString id;
    Change ours;
    Change theirs; ///< The same thing, or an interval of their own in its place.
    QString ourAuthor;
    QString theirAuthor;
    QStringList ourOtherKeys; ///< Further intervals of ours that theirs would replace.
};

QList<Dispute> loadDisputes(const Project& project);
Changes settleChanges(const Project& project, const QStringList& disputeIds, bool takeTheirs);

} // namespace kinelens
