#pragma once

#include "core/runs/run_results.h"

#include <QWidget>

namespace kinelens {

/// A run's likeliest classes for one clip. The clip's own label is blue.
class ScoreBars : public QWidget {
    Q_OBJECT

public:
    using QWidget::QWidget;

    void setGuesses(const QList<Guess>& guesses, const QString& labelId);
    /// Of the classes that matter most either before or after.
    void setChange(const QList<Guess>& before, QList<Guess> after, const QString& labelId);
    const QList<Guess>& guesses() const { return guesses_; }

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    int rowHeight() const { return fontMetrics().height() + 4; }

    QList<Guess> guesses_;
    QHash<QString, float> before_; ///< By class.
    QString labelId_;
};

} // namespace kinelens
