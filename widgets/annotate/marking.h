#pragma once

#include "widgets/annotate/tier_layout.h"
#include "widgets/state/editor.h"

namespace kinelens {

/// What an annotator does to the current clip's intervals, by key or by mouse.
class Marking : public QObject {
    Q_OBJECT

public:
    enum class End : quint8 { Start, Finish, Both };

    explicit Marking(Editor& editor);

    const TierLayout& layout() const { return layout_; }
    /// Where the keys act.
    const Tier& tier() const { return tier_; }
    /// It stays, from clip to clip, even while it is empty.
    void useTier(const Tier& tier);
    void stepTier(int rows);
    void addTierForEachPerson();

    /// The start of the interval that is being marked.
    const std::optional<qint64>& openedAt() const { return openedAt_; }
    void open();
    /// After the frame in view.
    void close(const QString& className = {});
    void add(qint64 beginUs, qint64 endUs, const QString& className = {});
    void addPoint() { add(nowUs(), nowUs()); }
    /// Gives up the interval that is being marked, or else the selection.
    void cancel();

    /// Also shows the frame on which it starts.
    void select(const Interval& interval);
    /// The one before or after on the tier. Returns false if there is none.
    bool selectNext(int direction);

    // These act on the selected interval. The first three return false if there is none.
    bool label(const QString& className);
    bool confirm();
    bool remove();
    void move(qint64 beginUs, qint64 endUs, const Tier& onto);
    void moveToPlayhead(End end);
    void nudge(End end, int frames);
    void split();
    void join();

Q_SIGNALS:
    void changed();

private:
    Playhead& playhead() const { return current_.playhead(); }
    /// A clip that is still opening will be at its start.
    qint64 nowUs() const { return current_.isOpen() ? playhead().timeUs() : 0; }
    bool canMark() const;
    void leaveClip();
    void layOut();
    void followSelection();
    bool alter(const QString& title, const std::function<void(Interval&)>& change);

    Editor& editor_;
    CurrentClip& current_;
    TierLayout layout_;
    Tier tier_;
    QList<Tier> used_;
    std::optional<qint64> openedAt_;
    QString openedIn_;
};

} // namespace kinelens
