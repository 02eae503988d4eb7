//! Formulas as wikis and textbooks give them.

use super::case::Case;

/// The formula, its inputs, its tolerance, and the same after a few minutes of algebra. They are model-written, and the
/// rules were tuned on them.
#[rustfmt::skip]
pub const REWRITTEN: [[&str; 4]; 41] = [
    ["a*b + a*c + a*d", "a=0..100 b=0..100 c=0..100 d=0..100", "0.01", "a*(b+c+d)"],
    ["(1-t)^3*p + 3*(1-t)^2*t*q + 3*(1-t)*t^2*r + t^3*s", "t=0..1 p=-500..500 q=-500..500 r=-500..500 s=-500..500", "0.01", "(1-t)*(1-t)*((1-t)*p + 3*t*q) + t*t*(3*(1-t)*r + t*s)"],
    ["exp(a)*exp(b)", "a=0..3 b=0..3", "0.1%", "exp(a+b)"],
    ["ln(a)-ln(b)", "a=1..30 b=1..30", "0.001", "ln(a/b)"],
    ["sind(a)*cosd(b) + cosd(a)*sind(b)", "a=0..90 b=0..90", "0.001", "sind(a+b)"],
    ["cosd(atan2d(dx,dy))", "dx=-4096..4096 dy=1..4096", "0.001", "dy/sqrt(dx*dx+dy*dy)"],
    ["2*v^2*sind(a)*cosd(a)/950", "v=100..3000 a=0..90", "0.1% or 1", "v*v*(sind(2*a)/950)"],
    ["if sqrt(dx^2+dy^2) < r then 1 else 0", "dx=-4096..4096 dy=-4096..4096 r=0..4096", "0.5", "if dx*dx+dy*dy < r*r then 1 else 0"],
    ["a*c+a*d+b*c+b*d", "a=0..100 b=0..100 c=0..100 d=0..100", "0.05", "(a+b)*(c+d)"],
    ["a^2+2*a*b+b^2", "a=0..50 b=0..50", "0.01", "(a+b)^2"],
    ["x0 + v*t + 0.5*a*t^2", "x0=-1000..1000 v=-500..500 a=-100..100 t=0..10", "0.01", "x0+t*(v+0.5*a*t)"],
    ["(1-t)*a + t*b", "t=0..1 a=0..100 b=0..100", "0.001", "a+t*(b-a)"],
    ["(1-t)^2*p + 2*(1-t)*t*q + t^2*r", "t=0..1 p=-500..500 q=-500..500 r=-500..500", "0.01", "p + t*(2*(q-p) + t*(p-2*q+r))"],
    ["0.5*((2*b) + (-a+c)*t + (2*a-5*b+4*c-d)*t^2 + (-a+3*b-3*c+d)*t^3)", "t=0..1 a=-500..500 b=-500..500 c=-500..500 d=-500..500", "0.01", "b+0.5*t*(c-a+t*(2*a-5*b+4*c-d+t*(3*(b-c)+d-a)))"],
    ["(2*t^3-3*t^2+1)*p+(t^3-2*t^2+t)*m+(-2*t^3+3*t^2)*q+(t^3-t^2)*n", "t=0..1 p=-500..500 q=-500..500 m=-500..500 n=-500..500", "0.01", "p+t*(m+t*(3*(q-p)-2*m-n+t*(m+n-2*(q-p))))"],
    ["sqrt(a)*sqrt(b)", "a=1..100 b=1..100", "0.001", "sqrt(a*b)"],
    ["a^1.5*b^1.5", "a=1..20 b=1..20", "0.1%", "(a*b)^1.5"],
    ["exp(-k*t)*exp(-d/100)*v", "k=0..2 t=0..3 d=0..300 v=0..100", "0.05", "v*exp(-k*t-d/100)"],
    ["20*log10(a)-20*log10(b)", "a=1..100 b=1..100", "0.01", "20*log10(a/b)"],
    ["ln(a)+ln(b)+ln(c)", "a=1..10 b=1..10 c=1..10", "0.001", "ln(a*b*c)"],
    ["exp(2*ln(a))*b", "a=1..10 b=1..10", "0.01", "a*a*b"],
    ["sin(atan(a/b))*c", "a=1..100 b=1..100 c=1..100", "0.01", "a*c/sqrt(a*a+b*b)"],
    ["r*cos(a)*cos(b)-r*sin(a)*sin(b)", "r=0..100 a=0..1.5 b=0..1.5", "0.01", "r*cos(a+b)"],
    ["v*cosd(a)*t*tand(a)", "v=0..100 a=0..60 t=0..5", "0.1", "v*t*sind(a)"],
    ["x*tand(a) - 9.8*x^2/(2*v^2*cosd(a)^2)", "x=0..100 a=0..60 v=20..100", "0.1", "x*(tand(a) - 4.9*x*(1+tand(a)^2)/(v*v))"],
    ["1/(1/a+1/b)", "a=1..100 b=1..100", "0.001", "a*b/(a+b)"],
    ["dmg*(1-ar/(ar+100))", "dmg=0..500 ar=0..1000", "0.01", "dmg*100/(ar+100)"],
    ["base+base*0.5*skill/100+base*perk", "base=0..100 skill=0..100 perk=0..1", "0.01", "base*(1+skill/200+perk)"],
    ["g*m/sqrt(x^2+y^2)^2", "g=1..10 m=1..10 x=1..100 y=1..100", "0.1%", "g*m/(x*x+y*y)"],
    ["distance(p,q) < distance(p,s)", "p:vec=-4096..4096 q:vec=-4096..4096 s:vec=-4096..4096", "", "dot(p-q,p-q) < dot(p-s,p-s)"],
    ["exp(-(distance(p,q)/512)^2)", "p:vec=-512..512 q:vec=-512..512", "0.001", "exp(-dot(p-q,p-q)/262144)"],
    ["dot(a,b)+dot(a,c)", "a:vec=-10..10 b:vec=-10..10 c:vec=-10..10", "0.01", "dot(a,b+c)"],
    ["2^a*2^b*4^c", "a=0..3 b=0..3 c=0..3", "0.1%", "2^(a+b+2*c)"],
    ["sind(a)^2*k+cosd(a)^2*k+b", "a=0..360 k=0..10 b=0..10", "0.01", "k+b"],
    ["acosd(c) < 30*k", "c=-0.9..0.9 k=1..4", "", "c > cosd(30*k)"],
    ["exp(a)/(exp(a)+exp(b))", "a=-3..3 b=-3..3", "0.001", "1/(1+exp(b-a))"],
    ["(a/b)/(c/d)+a/b", "a=1..10 b=1..10 c=1..10 d=1..10", "0.01", "a/b*(d/c+1)"],
    ["m*v^2/2+m*9.8*h", "m=1..100 v=0..50 h=0..100", "0.1", "m*(v*v/2+9.8*h)"],
    ["hypot(x,y)*cosd(atan2d(y,x)+t)", "x=-100..100 y=-100..100 t=0..90", "0.1", "x*cosd(t)-y*sind(t)"],
    ["(a-b)^2+4*a*b", "a=0..50 b=0..50", "0.01", "(a+b)^2"],
    ["a*(1-u)*(1-v)+b*u*(1-v)+c*(1-u)*v+d*u*v", "a=0..100 b=0..100 c=0..100 d=0..100 u=0..1 v=0..1", "0.01", "a+u*(b-a)+v*(c-a+u*(d-c-(b-a)))"],
];

/// The 28 cases of cancellation in chapter 3 of Hamming's "Numerical Methods for Scientists and Engineers", as Herbie's
/// benchmarks list them. The ranges are ours, and each reaches the place where its formula cancels.
#[rustfmt::skip]
const HAMMING: [[&str; 2]; 28] = [
    ["sqrt(x+1)-sqrt(x)", "x=0..1e6"],
    ["sin(x+h)-sin(x)", "x=-1..1 h=1e-6..0.1"],
    ["(1-cos(x))/sin(x)", "x=-1..1"],
    ["atan(x+1)-atan(x)", "x=0..1e4"],
    ["1/sqrt(x)-1/sqrt(x+1)", "x=1..1e6"],
    ["1/(x+1)-1/x", "x=1..1e6"],
    ["tan(x+h)-tan(x)", "x=-1..1 h=1e-6..0.1"],
    ["1/(x+1)-2/x+1/(x-1)", "x=2..1e4"],
    ["cbrt(x+1)-cbrt(x)", "x=0..1e6"],
    ["cos(x+h)-cos(x)", "x=0.1..3 h=1e-6..0.1"],
    ["ln(x+1)-ln(x)", "x=1..1e6"],
    ["exp(x)-2+exp(-x)", "x=-5..5"],
    ["(-b+sqrt(b^2-4*a*c))/(2*a)", "a=0.001..10 b=100..1000 c=0.001..10"],
    ["(-b-sqrt(b^2-4*a*c))/(2*a)", "a=0.001..10 b=-1000..1000 c=-10..-0.001"],
    ["(-b-sqrt(b^2-a*c))/a", "a=0.001..10 b=-1000..-100 c=0.001..10"],
    ["(-b+sqrt(b^2-a*c))/a", "a=0.001..10 b=-1000..1000 c=-10..-0.001"],
    ["exp(x)-1", "x=-1..1"],
    ["(x+1)*ln(x+1)-x*ln(x)-1", "x=1..1e6"],
    ["1/x-1/tan(x)", "x=-1..1"],
    ["ln(1-x)/ln(1+x)", "x=-0.9..0.9"],
    ["(1-cos(x))/x^2", "x=-3..3"],
    ["h*(exp((a+b)*h)-1)/((exp(a*h)-1)*(exp(b*h)-1))", "a=0.1..2 b=0.1..2 h=-1..1"],
    ["ln((1-x)/(1+x))", "x=-0.9..0.9"],
    ["sqrt((exp(2*x)-1)/(exp(x)-1))", "x=-5..5"],
    ["(x-sin(x))/(x-tan(x))", "x=-1..1"],
    ["(x+1)^(1/n)-x^(1/n)", "x=1..1e4 n=1..10"],
    ["exp(a*x)-1", "a=-1..1 x=-1..1"],
    ["exp(x)/(exp(x)-1)", "x=1e-6..5"],
];

/// As written, and as rewritten.
pub fn spellings([formula, inputs, within, rewritten]: [&str; 4], target: &'static str) -> [Case; 2] {
    [formula, rewritten].map(|text| {
        let mut case = Case::new(text, inputs, target);
        case.inputs.retain(|input| text.split(|c: char| !c.is_alphanumeric()).any(|word| word == input.name));
        if within.is_empty() { case } else { case.within(within) }
    })
}

pub fn cancellations(target: &'static str) -> [Case; 28] {
    HAMMING.map(|[formula, inputs]| Case::new(formula, inputs, target).within("0.01%"))
}
