const subjects = ['Rivers', 'Clocks', 'Gardens', 'Bridges', 'Maps', 'Stars', 'Trains', 'Kitchens'];

export const shelfOf = (number) =>
  Array.from({ length: 12 }, (_, place) => ({
    id: number * 12 + place,
    title: `${subjects[(number + place) % subjects.length]} ${number * 12 + place}`,
    about: `A book of ${120 + ((number * 37 + place * 11) % 400)} pages, in the reading room on floor ${1 + (place % 4)}.`,
  }));

export const bookOf = (id) => shelfOf(Math.floor(id / 12))[id % 12];

export const style = `body{margin:0;font:16px/1.5 sans-serif;color:#223;background:#f5f5f8}nav{padding:16px 40px;background:#335}nav a{margin-right:24px;color:white}
main{padding:8px 40px}ul{display:grid;grid-template-columns:repeat(4,1fr);gap:16px;padding:0;list-style:none}li,form{padding:16px;border:1px solid #ccd;border-radius:8px;background:white}
label{display:block;margin-bottom:12px}input,select,button{padding:8px;font:inherit}button{border:0;border-radius:6px;color:white;background:#335}`;
