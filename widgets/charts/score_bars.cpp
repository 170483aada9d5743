#include "widgets/charts/score_bars.h"

#include "core/text.h"
#include "viz/colours.h"
#include "widgets/common/theme.h"

#include <QPainter>

namespace kinelens {

void ScoreBars::setGuesses(const QList<Guess>& guesses, const QString& labelId) {
    guesses_ = guesses;
    before_.clear();
    labelId_ = labelId;
    setFixedHeight(static_cast<int>(guesses.size()) * rowHeight());
    update();
}

void ScoreBars::setChange(const QList<Guess>& before, QList<Guess> after, const QString& labelId) {
    QHash<QString, float> earlier;
    for (const Guess& guess : before)
        earlier[guess.actionClass.id] = guess.probability;
    std::ranges::stable_sort(after, std::greater(), [&](const Guess& guess) {
        return std::max(guess.probability, earlier[guess.actionClass.id]);
    });
    setGuesses(after.mid(0, 3), labelId);
    before_ = earlier;
}

void ScoreBars::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    const QColor base = palette().color(QPalette::Base);
    QRectF row(0, 0, width(), rowHeight() - 2);
    for (const Guess& guess : std::as_const(guesses_)) {
        const bool isLabel = guess.actionClass.id == labelId_;
        const QColor colour = isLabel || labelId_.isEmpty() ? rightColour() : wrongColour();
        painter.fillRect(row, palette().color(QPalette::AlternateBase));
        painter.fillRect(QRectF(row.topLeft(), QSizeF(row.width() * guess.probability, row.height())),
                         mixed(base, colour, 0.42));
        const QRectF inside = row.adjusted(4, 0, -4, 0);
        const QString name = isLabel ? guess.actionClass.name + u" (label)"_s : guess.actionClass.name;
        const QString figure =
            (before_.isEmpty() ? QString() : percent(before_.value(guess.actionClass.id)) + u" → "_s) +
            percent(guess.probability);
        const int room = static_cast<int>(inside.width()) - fontMetrics().horizontalAdvance(u"  "_s + figure);
        painter.setPen(palette().color(QPalette::Text));
        painter.drawText(inside, Qt::AlignVCenter, fontMetrics().elidedText(name, Qt::ElideMiddle, room));
        painter.drawText(inside, Qt::AlignVCenter | Qt::AlignRight, figure);
        row.translate(0, rowHeight());
    }
}

} // namespace kinelens
