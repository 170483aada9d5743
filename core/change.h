#pragma once

#include "core/catalog.h"

namespace kinelens {

/// What people can edit. Each thing is known by its topic, its clip and its key, of which it may need only some.
enum class Topic : quint8 {
    Class,     ///< The key is its id.
    Field,     ///< The key is its name.
    Label,     ///< A whole clip's.
    Proposal,  ///< A model's label for a whole clip.
    Remarks,   ///< A whole clip's note and fields.
    Interval,  ///< The key is its id.
    Placement, ///< Of a stream on its clip's clock. The key is its role.
    Dispute,   ///< With another copy of the project. The key is the id of that copy's edit.
    Tracks,    ///< One correction of a skeleton stream. The key is its id.
};

QString nameOf(Topic topic);
Topic topicNamed(const QString& name);

/// A thing as it is to be. An empty state takes it away.
struct Change {
    Topic topic = Topic::Label;
    QString clip;
    QString key;
    QJsonObject state;

    Change to(QJsonObject other) const { return {topic, clip, key, std::move(other)}; }
    /// The same for all changes of one thing.
    QString thing() const { return nameOf(topic) + u'\n' + clip + u'\n' + key; }
    QString classId() const { return state[u"label"].toString(); }
    Interval interval() const;
    ActionClass actionClass() const;
    Field field() const;
};

using Changes = QList<Change>;

/// `model` is the run whose proposal it was.
Change labelChange(const QString& clip, const QString& classId, const QString& model = {});
Change changeTo(const QString& clip, const Interval& interval);
Change changeTo(const QString& clip, const StreamInfo& placed);
Change changeTo(const ActionClass& actionClass);
Change changeTo(const Field& field);

/// One change that was made. Edits are appended and never rewritten: an undo is one more.
struct Edit {
    qint64 number = 0; ///< Its place in this copy's history.
    QString id;
    Change change;
    QJsonObject before;
    QString author;
    QString time;
    Origin origin = Origin::Person;
    bool predictionShown = false;
    QString replaces;
};

} // namespace kinelens
