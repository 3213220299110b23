/** @type {Words} */
export default {
  // The solver's view
  "analysis.toGo": {
    one: "ещё ≈ {count} ход",
    few: "ещё ≈ {count} хода",
    many: "ещё ≈ {count} ходов",
  },
  "analysis.lostUndos": {
    one: "тупик: {count} отмена",
    few: "тупик: {count} отмены",
    many: "тупик: {count} отмен",
  },
  "analysis.lost": "выиграть нельзя",
  "analysis.unknown": "решение не найдено",
  "analysis.leads": "Лидер",
  "analysis.chart": "Ходов до победы",
  "analysis.losing": "{name} играет {move}, и теперь без отмены хода не выиграть.",
  "analysis.costly": {
    one: "{name} играет {move} и теряет примерно {count} ход.",
    few: "{name} играет {move} и теряет примерно {count} хода.",
    many: "{name} играет {move} и теряет примерно {count} ходов.",
  },
  "analysis.saving": "{name} отменяет роковой ход и снова может выиграть.",

  // Following a player
  "tv.record": "Личные встречи: {one} {ahead}:{behind} {other}",
  "tv.playingNow": "Сейчас играет",
  "tv.notPlaying": "{name}: сейчас нет партии, которую можно смотреть. Следующая появится здесь.",
  "tv.inRound": "{name} играет раунд турнира, карты в нём у всех одни.",
  "pins.show": "Показать закреплённые столы",
  "pins.noGame": "У закреплённого игрока нет партии в этом раунде.",
  "pins.project": "Показать их на проекторе",

  // Two games side by side
  "compare.title": "Сравнить",
  "compare.with": "Сравнить с другой партией…",
  "compare.best": "Лучшая на этом раскладе",
  "compare.daysBest": "Лучшая партия дня",
  "compare.mine": "Моя партия",
  "compare.topTwo": "Сравнить первое и второе места",
  "compare.link": "Или ссылка на другую партию",
  "compare.badLink": "Это не ссылка на партию. Скопируйте её со страницы повтора.",
  "compare.by": "Как совместить партии",
  "compare.by.clock": "По времени",
  "compare.by.move": "По ходам",
  "error.compare.other_deal": "Эти партии сыграны на разных раскладах",
  "error.compare.lost": "Этот расклад не сходится, поэтому решения нет",
  "error.compare.unknown": "За отведённое время решение для этого расклада не найдено",

  // A race's review
  "decisive.title": "Где решилась гонка",
  "decisive.at": "На {time}",
  "decisive.leadTaken": "{name} выходит вперёд и больше не уступает",
  "decisive.leadHeld": "{name} впереди с этого момента и до конца",
  "decisive.undone": "ушло на отменённые ходы ({name}: {time})",
  "decisive.think": "на раздумья перед ходом {seq}",
};
