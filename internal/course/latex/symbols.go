package latex

import "strings"

// table reads pairs like name=value, and puts a backslash before each name.
func table(pairs string) map[token]string {
	values := map[token]string{}
	for pair := range strings.FieldsSeq(pairs) {
		name, value, _ := strings.Cut(pair[1:], "=")
		values[token(`\`+pair[:1]+name)] = value
	}
	return values
}

var symbols = table(`%=% &=& #=# _=_ $=$ {={ }=} textbackslash=\ textasciitilde=~ textasciicircum=^ textunderscore=_
	textbar=| textless=< textgreater=> textdollar=$ textquotesingle=' textquotedbl=" textbraceleft={ textbraceright=}
	textquoteleft=‘ textquoteright=’ textquotedblleft=“ textquotedblright=” lq=‘ rq=’ og=« fg=»
	guillemotleft=« guillemotright=» ldots=… dots=… textellipsis=… textendash=– textemdash=— textbullet=• slash=/
	texttrademark=™ textregistered=® copyright=© textcopyright=© textdegree=° degree=° texttimes=× checkmark=✓
	euro=€ texteuro=€ pounds=£ S=§ P=¶ dag=† ddag=‡ textvisiblespace=␣ LaTeX=LaTeX TeX=TeX
	ss=ß ae=æ AE=Æ oe=œ OE=Œ aa=å AA=Å o=ø O=Ø l=ł L=Ł i=ı j=ȷ th=þ TH=Þ dh=ð DH=Ð`)

// accents holds the combining mark of each.
var accents = table("`=\u0300 '=\u0301 ^=\u0302 ~=\u0303 ==\u0304 u=\u0306 .=\u0307 \"=\u0308 " +
	"r=\u030a H=\u030b v=\u030c d=\u0323 c=\u0327 k=\u0328")

// styles holds the HTML tag, if any, of each command that styles its argument.
var styles = table(`textbf=b emph=i textit=i textsl=i texttt=code t=code underline=u uline=u sout=s s=s
	textsuperscript=sup textsubscript=sub textrm textsf textsc textup textmd textnormal text mbox hbox`)

// declarations style the rest of their group.
var declarations = table(`bf=b bfseries=b it=i itshape=i em=i sl=i slshape=i tt=code ttfamily=code`)

// layout holds the commands that only matter on paper, each with the pattern of its arguments.
var layout = table(`noindent indent centering raggedright raggedleft smallskip medskip bigskip newpage clearpage
	vfill hfill sloppy maketitle makeatletter makeatother global long nobreak allowbreak - / @ !
	tiny scriptsize footnotesize small normalsize large Large LARGE huge Huge rm sf sc normalfont rmfamily sffamily
	scshape
	pagebreak=[ nopagebreak=[ vspace=*{ phantom={ color=[{ definecolor={{{ setlength={{ addtolength={{ setcounter={{
	documentclass=[{ usepackage=[{ usetikzlibrary={ pagestyle={ thispagestyle={ selectlanguage={ captionsetup=[{
	graphicspath={ lstset={ hline toprule=[ midrule=[ bottomrule=[ cline={ rowcolor=[{ cellcolor=[{ endhead`)
