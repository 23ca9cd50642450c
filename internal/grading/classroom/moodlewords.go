package classroom

import "strings"

// These are the few words of a worksheet that its form does not give away, folded, in the commoner languages.
var (
	moodleTitles  = strings.Fields("identifier 식별자")
	maximumTitles = strings.Fields("maximumgrade 최고성적 최대성적")
	statusTitles  = strings.Fields(
		"status statut stato estado estat egoera durum būsena статус κατάσταση الحالة 상태 ステータス 状态")
	idNumberTitles = strings.Fields("idnummer nummerid idnumeris idnumarası idzenbakia númeroid númerodeid numărid " +
		"numérodidentification númerodeidentificaçãoid codiceidentificativo αναγνωριστικόςαριθμός " +
		"индивидуальныйномер індивідуальнийномер idナンバ 学号")
	reopenedWords = strings.Fields("reopened erneutgeöffnet heropend återöppnad rouvert riaperto reabierto reaberto " +
		"reaberta reoberta redeschis berrirekita tekraraçıldı vėlatidarytas άνοιξεξανά разрешенповторныйответ " +
		"дозволеноперездати أعيدفتحه 다시오픈됨 再オープン 重新开启")
	noWords = strings.Fields("no nein nee nej non não nu ez ne hayır όχι нет ні لا 아니오 否")
)
