#include "widgets/welcome_page.h"

#include "core/text.h"
#include "widgets/common/plain_text.h"

#include <QAction>
#include <QDir>
#include <QGridLayout>
#include <QListWidget>
#include <QPushButton>

namespace kinelens {

WelcomePage::WelcomePage(const QList<QAction*>& offers, const QStringList& recentProjects) {
    auto* column = new QGridLayout;
    column->setSpacing(12);
    const auto addLine = [&](QWidget* widget) { column->addWidget(widget, column->rowCount(), 0, 1, 2); };

    QLabel* title = headingLabel(u"Kinelens"_s);
    QFont large = title->font();
    large.setPointSizeF(2.4 * large.pointSizeF());
    title->setFont(large);
    addLine(title);
    addLine(quietLabel(u"Train an action recogniser, see which classes fail, watch why, and mend the labels."_s));
    for (QAction* action : offers) {
        auto* button = new QPushButton(action->text());
        button->setMinimumSize(170, 36);
        connect(button, &QPushButton::clicked, action, &QAction::trigger);
        const int row = column->rowCount();
        column->addWidget(button, row, 0);
        column->addWidget(plainLabel(action->statusTip()), row, 1);
    }
    column->setColumnStretch(1, 1);

    QLabel* drop = quietLabel(u"Or drop recordings, or a project's folder, anywhere in this window."_s);
    drop->setAlignment(Qt::AlignCenter);
    drop->setMinimumHeight(90);
    drop->setFrameShape(QFrame::StyledPanel);
    addLine(drop);

    if (!recentProjects.isEmpty()) {
        addLine(headingLabel(u"Recent projects"_s));
        auto* recent = new QListWidget;
        for (const QString& folder : recentProjects)
            recent->addItem(QDir::toNativeSeparators(folder));
        recent->setFixedHeight(recent->sizeHintForRow(0) * recent->count() + 8);
        recent->setCursor(Qt::PointingHandCursor);
        for (const auto signal : {&QListWidget::itemClicked, &QListWidget::itemActivated})
            connect(recent, signal, this, [this](const QListWidgetItem* item) { Q_EMIT projectChosen(item->text()); });
        addLine(recent);
    }

    auto* centring = new QGridLayout(this);
    centring->addLayout(column, 1, 1);
    for (const int edge : {0, 2}) {
        centring->setRowStretch(edge, 1);
        centring->setColumnStretch(edge, 1);
    }
}

} // namespace kinelens
